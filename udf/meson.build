# Each file of functions, and the table that it defines. The reference lists them in this order.
function_tables = {
  'training.c': 'fw_training_functions',
  'models.c': 'fw_model_functions',
  'scoring.c': 'fw_scoring_functions',
  'metrics.c': 'fw_metric_functions',
  'features.c': 'fw_feature_functions',
  'sampling.c': 'fw_sampling_functions',
  'emoticons.c': 'fw_emoticon_functions',
  'pig/cast.c': 'fw_pig_cast_functions',
  'pig/operators.c': 'fw_pig_operators',
  'pig/aggregates.c': 'fw_pig_aggregates',
  'pig/bags.c': 'fw_pig_bag_functions',
  'pig/math.c': 'fw_pig_math_functions',
  'pig/strings.c': 'fw_pig_string_functions',
  'pig/patterns.c': 'fw_pig_pattern_functions',
  'pig/sprintf.c': 'fw_pig_format_functions',
  'pig/dates.c': 'fw_pig_date_functions',
  'pig/json_lines.c': 'fw_pig_json_functions',
  'pig/binary_form.c': 'fw_pig_binary_functions',
  'pig/big_functions.c': 'fw_pig_big_functions',
  'pig/statistics.c': 'fw_pig_statistics',
  'pig/bloom.c': 'fw_pig_bloom_functions',
}

rows = []
foreach file, table : function_tables
  toolkit_sources += files(file)
  rows += f'TABLE(@table@)'
endforeach
configure_file(output: 'function_tables.h', configuration: {'FW_FUNCTION_TABLES(TABLE)': ' '.join(rows)})

toolkit_sources += files(
  'function.c',
  'model_cache.c',
  'pig/big_number.c',
  'pig/calendar.c',
  'pig/date_pattern.c',
  'pig/java_number.c',
  'pig/java_regex.c',
  'pig/java_text.c',
  'pig/json_reader.c',
  'pig/parse.c',
  'pig/text_form.c',
  'pig/time_zone.c',
  'pig/value.c',
  'plugin.c',
  'session.c',
  'spooled_group.c',
)
