itembank_sources += files(
  'bank_columns.c',
  'bank_file.c',
  'bank_row.c',
  'bank_table.c',
  'bank_writer.c',
  'calibrated_bank.c',
  'design_file.c',
  'flexmirt.c',
  'formats.c',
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
