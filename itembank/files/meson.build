itembank_sources += files(
  'ability_file.c',
  'bank_columns.c',
  'bank_file.c',
  'bank_row.c',
  'bank_table.c',
  'bank_writer.c',
  'csv.c',
  'design_file.c',
  'dialect.c',
  'flexmirt.c',
  'hint.c',
  'moodle.c',
  'moodle_gift.c',
  'moodle_text.c',
  'moodle_xml.c',
  'question.c',
  'questions.c',
  'read_options.c',
  'repeated_ids.c',
  'response_codes.c',
  'response_columns.c',
  'response_file.c',
  'response_items.c',
  'response_keys.c',
  'response_long.c',
  'response_wide.c',
  'row.c',
  'source.c',
  'table.c',
  'winsteps.c',
  'words.c',
)

demo_bank = import('fs').read('../banks/demo.csv')
foreach special : ['\\', '"', '?']
  demo_bank = demo_bank.replace(special, '\\' + special)
endforeach
itembank_sources += configure_file(
  input: 'demo.c.in',
  output: 'demo.c',
  configuration: {'DEMO_BANK': demo_bank.replace('\n', '\\n')},
)
