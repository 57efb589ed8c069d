#include "properties/suite/suite.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "core/text/escape.h"
#include "core/text/witness.h"
#include "properties/laws/laws.h"
#include "properties/search/recorder.h"
#include "properties/search/replay.h"
#include "properties/suite/generators.h"

namespace infercheck::properties {
namespace {

class FunctionTest : public testing::Test {
 public:
  explicit FunctionTest(std::function<void()> body) : body_(std::move(body)) {}
  void TestBody() override { body_(); }

 private:
  std::function<void()> body_;
};

void register_test(const std::string& op, std::string name, const std::function<void()>& body) {
  std::ranges::replace(name, '-', '_');
  testing::RegisterTest(op.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [body] { return new FunctionTest(body); });
}

std::string describe(const Finding& finding, const SuiteOptions& options) {
  return to_text(finding) + "  replay    infercheck infer --src " + shell_quote(options.source_dir) + " " +
         shell_quote(finding.witness);
}

/// What a case adds to the distribution that RapidCheck prints.
std::string kind_of(const Trial& trial) {
  constexpr std::array kHidden{", values hidden", ", dims hidden", ", rank hidden"};
  if (!trial.answer.accepted()) return "not accepted";
  return std::string(trial.is_plainly_valid() ? "valid" : "accepted") +
         (trial.hiding == nullptr ? "" : kHidden[static_cast<std::size_t>((*trial.hiding)[0].kind)]);
}

/// One law as a RapidCheck property.
void test_law(LinkedOperator& op, Law law, const SuiteOptions& options) {
  // An identity says nothing of other cases.
  const rc::Gen<Sample> samples = info(law).needs == Needs::claim ? op.valid_samples() : op.samples();
  Trial trial(op.target());
  std::uint64_t drawn = 0;
  std::uint64_t accepted = 0;
  std::string failure = "RapidCheck gave up; its output says why";
  const auto keeps_law = [&](const Sample& sample) {
    judge_sample(trial, sample, {.thorough = true, .only = law});
    const auto fails = [&](const Violation& it) {
      return it.cause.law == law && it.severity >= options.fail_on;
    };
    if (std::ranges::none_of(trial.violations, fails)) return true;
    const std::vector<Counterexample> found = explain_sample(op.target(), sample, {.only = law});
    // The last failure is that of the shrunk case.
    failure = found.empty() ? "the violation did not recur"
                            : describe(std::ranges::min(found, is_better_witness).finding, options);
    return false;
  };
  const bool holds = rc::check(op.signature().op + "." + std::string(name_of(law)), [&] {
    const Sample sample = *samples;
    ++drawn;
    RC_ASSERT(keeps_law({sample.twin, {}}));
    RC_ASSERT(keeps_law(sample));
    accepted += trial.answer.accepted() ? 1 : 0;
    RC_TAG(kind_of(trial));
  });
  ASSERT_TRUE(holds) << failure;
  if (drawn == 0) GTEST_SKIP() << "RC_PARAMS asks for no case of this property";
  EXPECT_GT(accepted, 0U) << "no generated case was accepted, so the law is unchecked";
}

void test_search(LinkedOperator& op, const SuiteOptions& options) {
  Tally tally;
  Recorder recorder(op.target(), [&](const Counterexample& found) {
    if (found.finding.severity >= options.fail_on) ADD_FAILURE() << describe(found.finding, options);
  });
  Explorer(op.target(), 1, tally, &recorder).run({kDefaultBudget, kDefaultBudget});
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
  // The environment is RapidCheck's only public way to take settings. Of two values for a key, the later
  // holds.
  const char* given = std::getenv("RC_PARAMS");
  setenv("RC_PARAMS", (std::string("seed=1 max_success=2000 ") + (given == nullptr ? "" : given)).c_str(), 1);

  const std::vector<std::string> names = host::registered_operators();
  if (names.empty())
    register_test("infercheck", "operators", [] { FAIL() << "no operator is linked into this program"; });
  for (const std::string& name : names) {
    try {
      const auto op = std::make_shared<LinkedOperator>(name, options.proto_files);
      register_test(name, "search", [=] { test_search(*op, options); });
      for (const LawInfo& row : kLaws) {
        if (applies_to(op->target(), row.law))
          register_test(name, std::string(row.name), [=] { test_law(*op, row.law, options); });
      }
    } catch (const std::exception& error) {
      register_test(name, "checked", [cause = std::string(error.what())] { FAIL() << cause; });
    }
  }
}

}  // namespace infercheck::properties
