itembank_sources += files(
  'attribute_file.c',
  'attribute_writer.c',
  'attributes.c',
  'author_ratings.c',
  'bank_columns.c',
  'bank_file.c',
  'bank_metric.c',
  'bank_row.c',
  'bank_table.c',
  'bank_writer.c',
  'bilog.c',
  'blueprint_file.c',
  'calibrated_bank.c',
  'calibration_anchors.c',
  'column_sample.c',
  'design_file.c',
  'design_items.c',
  'fixed_columns.c',
  'flexmirt.c',
  'formats.c',
  'guesses.c',
  'parscale.c',
  'sections.c',
  'unused_columns.c',
  'winsteps.c',
)

demo_bank = import('fs').read('demo.csv')
foreach special : ['\\', '"', '?']
  demo_bank = demo_bank.replace(special, '\\' + special)
endforeach
itembank_sources += configure_file(
  input: 'demo.c.in',
  output: 'demo.c',
  configuration: {'DEMO_BANK': demo_bank.replace('\n', '\\n')},
)
