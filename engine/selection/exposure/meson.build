engine_sources += files(
  'eligibility.c',
  'exposure.c',
  'methods.c',
  'none.c',
  'priced.c',
  'progressive.c',
  'randomesque.c',
  'room.c',
  'stratified.c',
  'sympson_hetter.c',
)
