#pragma once

#include <type_traits>

#include "common/ge_common/debug/ge_log.h"
#include "graph/error_codes.h"

/// A failure in whatever type the function returns.
struct ErrorResult {
  template <typename T>
  operator T() const {
    if constexpr (std::is_same_v<T, ge::graphStatus>) return ge::PARAM_INVALID;
    return T();
  }
};

// The arguments after the first are a message, which is not evaluated.
#define GE_ASSERT(condition, ...)                             \
  do {                                                        \
    if (INFERCHECK_RARELY(!(condition))) {                    \
      INFERCHECK_ERROR(log_error, "%s is false", #condition); \
      return ::ErrorResult();                                 \
    }                                                         \
  } while (false)
#define GE_ASSERT_TRUE(condition, ...) GE_ASSERT(condition, )
#define GE_ASSERT_NOTNULL(pointer, ...) GE_ASSERT((pointer) != nullptr, )
#define GE_ASSERT_SUCCESS(status, ...) GE_ASSERT((status) == ge::SUCCESS, )
#define GE_ASSERT_GRAPH_SUCCESS(status, ...) GE_ASSERT((status) == ge::GRAPH_SUCCESS, )
#define GE_ASSERT_EOK(status, ...) GE_ASSERT((status) == 0, )
#define GE_ASSERT_EQ(left, right) GE_ASSERT((left) == (right), )
