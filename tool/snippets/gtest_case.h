#pragma once

#include <string>

#include "core/expectation.h"
#include "core/finding.h"
#include "core/signature.h"

namespace infercheck {

inline constexpr const char* kUsualValueNamespace = "Ops::Math";
inline constexpr const char* kUsualExecutorHeader = "infershape_case_executor";

/// Where trees' test helpers differ.
struct TestStyle {
  std::string value_namespace = kUsualValueNamespace;
  /// Without `.h`.
  std::string executor_header = kUsualExecutorHeader;
};

/// Rewrites what to_gtest gave, which has the usual style.
void adapt_gtest(std::string& test, const TestStyle& style);

/// The finding as a GoogleTest case for the `InfershapeContextPara` harness of the CANN operator
/// repositories. It fails while the fault is there, and passes on every answer that the law admits.
/// Empty if that harness cannot show the fault: it sees no dtypes, ranges, chips or stray reads.
std::string to_gtest(const Signature& signature, const Finding& finding, const Case& witness,
                     const Outcome& actual, const Expected& expected);

}  // namespace infercheck
