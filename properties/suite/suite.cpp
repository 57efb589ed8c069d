#include "properties/suite/suite.h"

#include <gtest/gtest.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "properties/search/replay.h"
#include "properties/suite/generators.h"

namespace infercheck::properties {
namespace {

constexpr int kSamplesPerLaw = 2'000;
constexpr std::uint64_t kSearchBudget = 20'000;

class FunctionTest : public testing::Test {
 public:
  explicit FunctionTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

void register_test(const std::string& op, std::string name, const std::function<void()>& body) {
  std::replace(name.begin(), name.end(), '-', '_');
  testing::RegisterTest(op.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [body] { return new FunctionTest(body); });
}

std::string describe(const Finding& finding, const SuiteOptions& options) {
  std::ostringstream text;
  text << name_of(finding.severity) << ": " << finding.message << " [" << name_of(finding.law)
       << "]\n  case      " << finding.witness << "\n  actual    " << finding.actual
       << (finding.twin.empty() ? "" : "\n  twin      ") << finding.twin << "\n  expected  "
       << finding.expected << "\n  replay    infercheck infer --src '" << options.source_dir << "' '"
       << finding.witness << "'";
  return text.str();
}

std::vector<Law> laws_of(const Target& target) {
  std::vector<Law> laws{Law::no_crash,  Law::well_formed, Law::sound,         Law::accepts_unknown,
                        Law::in_bounds, Law::narrowing,   Law::declared_data, Law::deterministic};
  if (target.subject.functions().dtype != nullptr) laws.push_back(Law::dtype);
  if (target.subject.functions().range != nullptr) laws.push_back(Law::range);
  if (target.model == nullptr) return laws;
  laws.insert(laws.end(), {Law::reference, Law::rejects_invalid, Law::precise});
  for (const reference::Identity& identity : target.model->identities()) {
    if (std::find(laws.begin(), laws.end(), identity.law) == laws.end()) laws.push_back(identity.law);
  }
  return laws;
}

/// RapidCheck's public entry points take no parameters, so this is the one use of its internal one.
rc::detail::TestResult check_property(const std::function<void()>& property) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  const char* given = std::getenv("RC_PARAMS");
  const std::string_view settings = given == nullptr ? "" : given;
  if (settings.find("seed") == std::string_view::npos) params.seed = 1;
  if (settings.find("max_success") == std::string_view::npos) params.maxSuccess = kSamplesPerLaw;
  rc::detail::TestListenerAdapter silent;
  return rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params, silent);
}

void test_law(LinkedOperator& op, Law law, const SuiteOptions& options) {
  Trial trial(op.target());
  std::uint64_t accepted = 0;
  const rc::Gen<Sample> samples = op.samples();
  const rc::detail::TestResult result = check_property([&] {
    const Sample sample = *samples;
    for (const Sample& judged : {Sample{sample.twin, {}}, sample}) {
      judge_sample(trial, judged, {.thorough = true, .only = law});
      accepted += trial.answer.accepted() ? 1 : 0;
      const auto fails = [&](const Violation& violation) {
        return violation.law == law && violation.severity >= options.fail_on;
      };
      if (std::none_of(trial.violations.begin(), trial.violations.end(), fails)) continue;
      const std::vector<Evidence> found = explain_sample(op.target(), judged, law);
      RC_FAIL(found.empty() ? "the violation did not recur" : describe(found[0].finding, options));
    }
  });
  if (!result.is<rc::detail::SuccessResult>()) {
    std::ostringstream message;
    rc::detail::printResultMessage(result, message);
    FAIL() << message.str();
  }
  EXPECT_GT(accepted, 0U) << "no generated case was accepted, so the law is unchecked";
}

void test_search(LinkedOperator& op, const SuiteOptions& options) {
  Tally tally;
  Explorer explorer(op.target(), 1, tally, [&](const Evidence& evidence) {
    if (evidence.finding.severity >= options.fail_on) ADD_FAILURE() << describe(evidence.finding, options);
  });
  explorer.run({kSearchBudget, kSearchBudget});
  EXPECT_GT(tally.accepted, 0U);
  if (op.target().model == nullptr) return;
  const std::span<const reference::Constraint> constraints = op.target().model->constraints();
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    EXPECT_GT(tally.constraints_met[i], 0U) << "no case met " << constraints[i].label;
    EXPECT_GT(tally.constraints_broken[i], 0U) << "no case broke " << constraints[i].label;
  }
}

}  // namespace

void register_law_tests(const SuiteOptions& options) {
  const std::vector<std::string> names = host::registered_operators();
  if (names.empty())
    register_test("infercheck", "operators", [] { FAIL() << "no operator is linked into this program"; });
  for (const std::string& name : names) {
    try {
      const auto op = std::make_shared<LinkedOperator>(name, options.proto_files);
      register_test(name, "search", [=] { test_search(*op, options); });
      for (const Law law : laws_of(op->target()))
        register_test(name, std::string(name_of(law)), [=] { test_law(*op, law, options); });
    } catch (const std::exception& error) {
      register_test(name, "checked", [cause = std::string(error.what())] { FAIL() << cause; });
    }
  }
}

}  // namespace infercheck::properties
