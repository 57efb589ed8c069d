#pragma once

#include <string>

#include "infercheck/logging.h"

// The structured error macros of log.h. Each evaluates its arguments once, at every log level. The first
// names the operator.
#define INFERCHECK_INVALID(pattern, ...) INFERCHECK_ERROR(log_error_pattern, pattern, {__VA_ARGS__})
#define INFERCHECK_EXPECTED(what, ...) INFERCHECK_INVALID("$1 has " what " $2; expected $3", __VA_ARGS__)
#define INFERCHECK_BECAUSE(what, ...) INFERCHECK_INVALID("$1 has " what " $2: $3", __VA_ARGS__)
#define INFERCHECK_ALL_BECAUSE(what, ...) INFERCHECK_INVALID("$1 have " what " $2: $3", __VA_ARGS__)

#define OP_LOGE_FOR_INVALID_SHAPE(...) INFERCHECK_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) INFERCHECK_BECAUSE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) INFERCHECK_ALL_BECAUSE("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) INFERCHECK_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) INFERCHECK_BECAUSE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) INFERCHECK_ALL_BECAUSE("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) INFERCHECK_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) INFERCHECK_BECAUSE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) INFERCHECK_ALL_BECAUSE("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) INFERCHECK_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) INFERCHECK_BECAUSE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) INFERCHECK_ALL_BECAUSE("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) INFERCHECK_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) INFERCHECK_BECAUSE("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) INFERCHECK_ALL_BECAUSE("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) INFERCHECK_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) INFERCHECK_BECAUSE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) INFERCHECK_ALL_BECAUSE("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) INFERCHECK_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) INFERCHECK_BECAUSE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) INFERCHECK_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(op, name, count, expected) \
  INFERCHECK_EXPECTED("tensor count", op, name, std::to_string(static_cast<int64_t>(count)), expected)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) INFERCHECK_ALL_BECAUSE("tensor counts", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(...) INFERCHECK_INVALID("$1 is invalid: $2", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(...) INFERCHECK_INVALID("node $0 is invalid: $1", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG(...) INFERCHECK_INVALID("$1: $2 is $3; expected $4", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(...) INFERCHECK_INVALID("$1: $2 is $3: $4", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(...) INFERCHECK_INVALID("$1: $2 are $3: $4", __VA_ARGS__)
#define OP_LOGE_FOR_FILE_PATH(...) INFERCHECK_INVALID("bad path $1: $2", __VA_ARGS__)
#define OP_LOGE_FOR_FILE_OPEN(...) INFERCHECK_INVALID("cannot open $1: $2", __VA_ARGS__)
#define OP_LOGE_FOR_FILE_PARSE(...) INFERCHECK_INVALID("cannot parse $1: $2", __VA_ARGS__)

#define OP_LOGE_WITH_INVALID_INPUT(...) INFERCHECK_INVALID("$1 is missing", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) INFERCHECK_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) INFERCHECK_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) INFERCHECK_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) INFERCHECK_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(op, index, ...) \
  INFERCHECK_INVALID("input $1 has shape $2; expected $3", op, std::to_string(index), __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(op, index, ...) \
  INFERCHECK_INVALID("input $1 has size $2; expected $3", op, std::to_string(index), __VA_ARGS__)
