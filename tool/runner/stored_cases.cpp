#include "tool/runner/stored_cases.h"

#include "core/text/parse.h"
#include "tool/system/files.h"

namespace infercheck::runner {

void StoredCases::add_line(const Workspace& workspace, const fs::path& near, CaseLine line) {
  std::string_view name;
  try {
    name = parse_operator_name(line.text);
    for (const tree::Operator* op : workspace.find(name, near)) by_operator[op].push_back(line);
  } catch (const TextError& error) {
    malformed.push_back(locate(line, error));
  } catch (const Error& error) {
    for_unknown_operators.push_back(
        locate(line, TextError(name.data() - line.text.data() + 1, error.what())));
  }
}

void StoredCases::add_file(const Workspace& workspace, const fs::path& file, const std::string& shown) {
  const fs::path near = fs::weakly_canonical(fs::absolute(file));
  for (CaseLine& line : split_case_file(shown, system::read_text(file)))
    add_line(workspace, near, std::move(line));
}

StoredCases read_tree_cases(const Workspace& workspace) {
  StoredCases cases;
  for (const fs::path& file : workspace.tree().case_files)
    cases.add_file(workspace, file, workspace.relative(file));
  return cases;
}

}  // namespace infercheck::runner
