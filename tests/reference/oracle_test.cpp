// Replays the tables in corpus/oracle/, whose expectations come from running PyTorch and NumPy.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "answers.h"
#include "core/text/case_file.h"

namespace infercheck::reference {
namespace {

struct TabledOperator {
  std::unique_ptr<Model> model;
  int accepted = 0;
  int rejected = 0;
};

void replay_oracle_row(TabledOperator& tabled, const std::string& line) {
  Model& model = *tabled.model;
  const Verdict verdict = verdict_on(model, line);
  const Outcome outcome{.status = verdict.validity == Validity::valid ? Status::accepted : Status::rejected,
                        .outputs = verdict.outputs};
  Expectation expectation = parse_case(line, model.signature()).expectation.value();
  // A row has `_` for the last outputs that a model leaves open, and a verdict omits them.
  while (expectation.outputs.size() > verdict.outputs.size() && !expectation.outputs.back()) {
    expectation.outputs.pop_back();
  }
  EXPECT_NE(verdict.validity, Validity::unspecified) << line;
  EXPECT_TRUE(meets(outcome, expectation)) << line << " got " << answer(model, line);
  EXPECT_FALSE(leaves_dtype_unchecked(outcome, expectation)) << line;
  ++(expectation.reject ? tabled.rejected : tabled.accepted);
}

/// A rule of its own needs many rows of both kinds. A plain family's rule gets those from all its members
/// together, and some of their counterparts refuse nothing.
void expect_enough_rows(const std::string& op, const TabledOperator& tabled) {
  EXPECT_GE(tabled.accepted, 8) << op;
  if (!family_of(op).empty()) return;
  EXPECT_GE(tabled.accepted + tabled.rejected, 50) << op;
  EXPECT_GT(tabled.rejected, 0) << op << " needs both valid and invalid rows";
}

void replay_oracle_table(const std::filesystem::path& file, std::set<std::string>& covered) {
  std::stringstream content;
  content << std::ifstream(file).rdbuf();
  std::map<std::string, TabledOperator> operators;
  for (const CaseLine& line : split_case_file(file, content.str())) {
    const std::string op(parse_operator_name(line.text));
    covered.insert(op);
    TabledOperator& tabled = operators[op];
    if (!tabled.model) tabled.model = make_model(op);
    ASSERT_NE(tabled.model, nullptr) << line.text;
    replay_oracle_row(tabled, line.text);
  }
  EXPECT_FALSE(operators.empty()) << file;
  // This table only samples the first few operators.
  if (file.filename() == "core.cases") return;
  for (const auto& [op, tabled] : operators) expect_enough_rows(op, tabled);
}

TEST(Oracle, ModelsPassEveryTable) {
  std::set<std::string> covered;
  for (const auto& file : std::filesystem::directory_iterator(INFERCHECK_SOURCE_DIR "/corpus/oracle")) {
    if (file.path().extension() != ".cases") continue;
    replay_oracle_table(file.path(), covered);
  }
  EXPECT_GE(covered.size(), 300) << "operators with oracle rows";
}

}  // namespace
}  // namespace infercheck::reference
