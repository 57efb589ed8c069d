#include "tool/runner/stored_cases.h"

#include <algorithm>

#include "core/text/case_row.h"
#include "core/text/spelling.h"
#include "tool/runner/case_table.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"

namespace infercheck::runner {
namespace {

constexpr std::size_t kRowsPerOperator = 40;

/// The operator that a row names, or with no name the one whose folder holds the table. Empty if there is
/// none.
std::string operator_of_row(const Workspace& workspace, const fs::path& table, const CaseLine& row) {
  const std::string_view written = cell_of(row, "op_name");
  const bool goes_by_folder = written.empty() || !cell_of(row, kRowFault).empty();
  std::vector<const tree::Operator*> in_folder;
  for (const tree::Operator& op : workspace.tree().operators) {
    if (is_same_name(op.name, written)) return op.name;
    if (goes_by_folder && tree::is_within(table.native(), tree::operator_folder(op.source.native())))
      in_folder.push_back(&op);
  }
  return in_folder.size() == 1 ? in_folder[0]->name : "";
}

/// A table that cannot be read becomes one row with that fault.
std::vector<CaseLine> rows_or_fault(const fs::path& table, const std::string& shown, Skipped& skipped) try {
  return read_case_lines(table, shown, skipped);
} catch (const Error& error) {
  return {{shown, 1, "", {std::string(kRowFault), error.what()}}};
}

}  // namespace

std::vector<CaseLine> read_case_lines(const fs::path& file, const std::string& shown, Skipped& skipped) {
  const std::string text = system::read_text(file);
  if (!tree::is_table(file.native())) return split_case_file(shown, text);
  CaseTable table = read_case_table(shown, text);
  if (!table.has_header) throw Error(shown + " has no header row with the column input_shapes");
  skipped.disabled_rows += table.disabled_rows;
  skipped.foreign_tables += table.is_foreign ? 1 : 0;
  return std::move(table.rows);
}

void StoredCases::add_line(const Workspace& workspace, const fs::path& near, CaseLine line) {
  const bool is_row = !line.cells.empty();
  std::size_t column = 1;
  try {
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
    for (const tree::Operator* op : workspace.find(name, near)) by_operator[op].push_back(line);
  } catch (const TextError& error) {
    malformed.push_back(locate(line, error));
  } catch (const Error& error) {
    // A table has many rows for one operator.
    const bool is_repeat = is_row && !for_unknown_operators.empty() &&
                           for_unknown_operators.back().starts_with(line.file + ":") &&
                           for_unknown_operators.back().ends_with(error.what());
    if (!is_repeat) for_unknown_operators.push_back(locate(line, TextError(column, error.what())));
  }
}

void StoredCases::add_file(const Workspace& workspace, const fs::path& file, const std::string& shown) {
  const fs::path near = fs::weakly_canonical(fs::absolute(file));
  for (CaseLine& line : read_case_lines(file, shown, skipped)) add_line(workspace, near, std::move(line));
}

StoredCases read_tree_cases(const Workspace& workspace) {
  StoredCases cases;
  for (const fs::path& file : workspace.tree().case_files)
    cases.add_file(workspace, file, workspace.relative(file));

  std::map<const tree::Operator*, std::vector<CaseLine>> rows;
  for (const fs::path& table : workspace.tree().case_tables) {
    for (const CaseLine& row : rows_or_fault(table, workspace.relative(table), cases.skipped)) {
      const std::string name = operator_of_row(workspace, table, row);
      if (name.empty()) continue;
      for (const tree::Operator* op : workspace.find(name, table)) rows[op].push_back(row);
    }
  }
  for (auto& [op, own] : rows)
    std::ranges::move(sample_rows(std::move(own), kRowsPerOperator),
                      std::back_inserter(cases.by_operator[op]));
  return cases;
}

}  // namespace infercheck::runner
