// Replays the tables in corpus/oracle/, whose expectations come from running PyTorch and NumPy.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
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
  const Expectation expectation = parse_case(line, model.signature()).expectation.value();
  EXPECT_NE(verdict.validity, Validity::unspecified) << line;
  EXPECT_TRUE(meets(outcome, expectation)) << line << " got " << answer(model, line);
  EXPECT_FALSE(leaves_dtype_unchecked(outcome, expectation)) << line;
  ++(expectation.reject ? tabled.rejected : tabled.accepted);
}

void replay_oracle_table(const std::filesystem::path& file) {
  std::stringstream content;
  content << std::ifstream(file).rdbuf();
  std::map<std::string, TabledOperator> operators;
  for (const CaseLine& line : split_case_file(file, content.str())) {
    const std::string op(parse_operator_name(line.text));
    TabledOperator& tabled = operators[op];
    if (!tabled.model) tabled.model = make_model(op);
    ASSERT_NE(tabled.model, nullptr) << line.text;
    replay_oracle_row(tabled, line.text);
  }
  EXPECT_FALSE(operators.empty()) << file;
  // The other tables are the catalogue's; this one samples the first few operators.
  if (file.filename() == "core.cases") return;
  for (const auto& [op, tabled] : operators) {
    EXPECT_GE(tabled.accepted + tabled.rejected, 50) << op;
    EXPECT_TRUE(tabled.accepted > 0 && tabled.rejected > 0) << op << " needs both valid and invalid rows";
  }
}

TEST(Oracle, ModelsPassEveryTable) {
  int tables = 0;
  for (const auto& file : std::filesystem::directory_iterator(INFERCHECK_SOURCE_DIR "/corpus/oracle")) {
    if (file.path().extension() != ".cases") continue;
    replay_oracle_table(file.path());
    ++tables;
  }
  EXPECT_GT(tables, 10);
}

}  // namespace
}  // namespace infercheck::reference
