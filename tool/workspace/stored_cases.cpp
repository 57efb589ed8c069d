#include "tool/workspace/stored_cases.h"

#include <algorithm>
#include <set>

#include "core/text/spelling.h"
#include "tool/system/files.h"
#include "tool/tables/case_row.h"
#include "tool/tables/case_table.h"
#include "tool/tree/paths.h"

namespace infercheck {
namespace {

constexpr std::size_t kRowsPerOperator = 40;
/// Each costs a comparison with every name in the tree.
constexpr std::size_t kMostSuggestions = 100;

/// The operator that a row names, or with no name the one whose folder holds the table. Empty if there is
/// none.
std::string operator_of_row(const Workspace& workspace, const fs::path& table, const CaseLine& row) {
  const std::string_view written = cell_of(row, "op_name");
  std::string name = workspace.name_spelled(written);
  if (!name.empty() || (!written.empty() && cell_of(row, kRowFault).empty())) return name;
  const std::vector<const tree::Operator*> owners = workspace.owners_of(table);
  return owners.size() == 1 ? owners[0]->name : "";
}

/// A table that cannot be read becomes one row with that fault.
void read_rows_or_fault(const fs::path& table, const std::string& shown, Skipped& skipped,
                        const OnCaseLine& on_row) try {
  read_case_lines(table, shown, skipped, on_row);
} catch (const Error& error) {
  on_row({shown, 1, "", {std::string(kRowFault), error.what()}});
}

}  // namespace

void read_case_lines(const fs::path& file, const std::string& shown, Skipped& skipped,
                     const OnCaseLine& on_line) {
  const std::string text = system::read_text(file);
  if (!tree::is_table(file.native())) {
    for_each_case_line(shown, text, on_line);
    return;
  }
  CaseTable table = read_case_table(shown, text);
  if (!table.has_header) throw Error(shown + " has no header row with the column input_shapes");
  skipped.disabled_rows += table.disabled_rows;
  skipped.foreign_tables += table.is_foreign ? 1 : 0;
  for (CaseLine& row : table.rows) on_line(std::move(row));
}

void StoredCases::add_line(const Workspace& workspace, const fs::path& near, CaseLine line) try {
  const bool is_row = !line.cells.empty();
  std::size_t column = 1;
  std::string name = is_row ? operator_of_row(workspace, near, line) : "";
  if (is_row && name.empty()) {
    if (const std::string_view fault = cell_of(line, kRowFault); !fault.empty())
      throw TextError(1, std::string(fault));
    name = cell_of(line, "op_name");
  } else if (!is_row) {
    const std::string_view written = parse_operator_name(line.text);
    column += written.data() - line.text.data();
    name = written;
  }
  const std::vector<const tree::Operator*> operators = workspace.find(name, near);
  for (const tree::Operator* op : operators) by_operator[op].push_back(line);
  // A table has many rows for one operator.
  if (!operators.empty() ||
      (is_row && !for_unknown_operators.empty() && for_unknown_operators.back().unknown_name == name &&
       for_unknown_operators.back().file == line.file))
    return;
  const std::string hint =
      for_unknown_operators.size() < kMostSuggestions ? suggest(name, workspace.names()) : "";
  for_unknown_operators.push_back(
      {line.file, locate(line, TextError(column, "unknown operator '" + name + "'" + hint)), name});
} catch (const TextError& error) {
  malformed.push_back({line.file, locate(line, error)});
}

void StoredCases::add_file(const Workspace& workspace, const fs::path& file, const std::string& shown) {
  const fs::path near = fs::weakly_canonical(fs::absolute(file));
  read_case_lines(file, shown, skipped, [&](CaseLine line) { add_line(workspace, near, std::move(line)); });
}

StoredCases read_tree_cases(const Workspace& workspace) {
  StoredCases cases;
  for (const fs::path& file : workspace.tree().case_files)
    cases.add_file(workspace, file, workspace.relative(file));

  CasesByOperator rows;
  for (const fs::path& table : workspace.tree().case_tables) {
    read_rows_or_fault(table, workspace.relative(table), cases.skipped, [&](const CaseLine& row) {
      for (const tree::Operator* op : workspace.find(operator_of_row(workspace, table, row), table))
        rows[op].push_back(row);
    });
  }
  for (auto& [op, own] : rows)
    std::ranges::move(sample_rows(std::move(own), kRowsPerOperator),
                      std::back_inserter(cases.by_operator[op]));
  return cases;
}

std::vector<std::string> find_unused_files(const Workspace& workspace, const StoredCases& stored) {
  std::vector<std::string> problems;
  std::ranges::transform(stored.malformed, std::back_inserter(problems), &CaseProblem::text);
  std::vector<CaseProblem> lines = stored.for_unknown_operators;
  std::vector<fs::path> models = workspace.tree().model_files;
  const auto strike_out = [&](const tree::Tree& tree) {
    std::set<std::string_view> names;
    for (const tree::Operator& op : tree.operators) {
      names.insert(op.name);
      std::erase(models, op.model);
      if (!models.empty()) std::erase(models, workspace.model_of_family(op));
    }
    for (const tree::Declaration& it : tree.only_tiled) names.insert(it.op);
    std::erase_if(lines, [&](const CaseProblem& line) { return names.contains(line.unknown_name); });
  };
  strike_out(workspace.tree());
  if (lines.empty() && models.empty()) return problems;
  // Their operators may only be left out of this run.
  if (const std::optional<tree::Tree> whole = workspace.whole_tree(workspace.options().search.paths))
    strike_out(*whole);
  for (const CaseProblem& line : lines) problems.push_back(line.text);
  for (const fs::path& model : models) {
    problems.push_back(workspace.relative(model) +
                       ": no operator uses this model: it must be the only file *_model.cpp in an operator's "
                       "folder with \"NAME(\" in its .operators, or be a family in infercheck.toml");
  }
  return problems;
}

}  // namespace infercheck
