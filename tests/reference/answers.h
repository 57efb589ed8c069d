#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "core/text/parse.h"
#include "core/text/print.h"
#include "reference/model.h"

namespace infercheck::reference {

inline std::string labels_of(const Model& model, std::uint64_t mask) {
  std::string labels;
  for (std::size_t index = 0; index < model.constraints().size(); ++index) {
    if ((mask & mask_bit(index)) != 0) labels += " " + model.constraints()[index].label;
  }
  return labels;
}

inline Verdict verdict_on(Model& model, std::string_view line) {
  Verdict verdict;
  model.evaluate(parse_case(line, model.signature()).call, verdict);
  return verdict;
}

/// `OUTPUTS`, `OUTPUTS beyond LIMITS`, `reject CONSTRAINTS` or `unspecified`.
inline std::string answer(Model& model, std::string_view line) {
  const Verdict verdict = verdict_on(model, line);
  const std::string broken = labels_of(model, verdict.broken);
  if (verdict.validity == Validity::unspecified) return "unspecified";
  if (verdict.validity == Validity::invalid) return "reject" + broken;
  return to_text(std::span<const Output>(verdict.outputs)) + (broken.empty() ? "" : " beyond" + broken);
}

inline std::string answer(std::string_view line) {
  return answer(*make_model(parse_operator_name(line)), line);
}

struct Row {
  std::string call;
  std::string expected;
};

/// Each row's call starts after the opening parenthesis.
inline void expect_rulings(const std::string& op, std::initializer_list<Row> rows) {
  for (const Row& row : rows) EXPECT_EQ(answer(op + "(" + row.call), row.expected) << op << "(" << row.call;
}

}  // namespace infercheck::reference
