#include "tool/workspace/saving.h"

#include <algorithm>
#include <cctype>

#include "core/cxx/source.h"
#include "core/expectation.h"
#include "core/text/spelling.h"
#include "core/text/witness.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"
#include "tool/workspace/stored_cases.h"
#include "tool/workspace/tests.h"

namespace infercheck {
namespace {

/// A line in its three parts, each without the spaces between its words.
struct LineParts {
  explicit LineParts(std::string_view text) {
    std::string* part = &call;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (!in_string && part == &call && text.substr(at).starts_with("->")) part = &expectation;
      if (!in_string && text[at] == '#') part = &comment;
      if (text[at] == '"') in_string = !in_string;
      if (in_string && text[at] == '\\' && at + 1 < text.size()) *part += text[at++];
      if (in_string || (text[at] != ' ' && text[at] != '\t')) *part += text[at];
    }
  }

  bool says_all_of(const LineParts& other) const {
    return call == other.call && (other.expectation.empty() || expectation == other.expectation) &&
           comment.find(other.comment) != std::string::npos;
  }

  std::string call;
  std::string expectation;
  std::string comment;
};

/// An answer is stated only where no other would be right. Otherwise the laws judge the case.
std::string line_for(const Finding& finding) {
  if (!finding.if_intended.empty()) return finding.if_intended;
  const bool is_definite = has_trait(finding.cause.law, kStatesAnswer) && !finding.expected.empty() &&
                           finding.expected != kAnyOutputs;
  return is_definite ? finding.witness + " -> " + finding.expected : to_line(witness_of(finding), "  ");
}

/// The lines that a check of the operator alone would read.
std::vector<CaseLine> stored_lines(const fs::path& root, const Finding& finding) {
  const Workspace workspace({.search = {.paths = {root / finding.source}, .root = root},
                             .ops = {finding.op},
                             .tiling = is_of_tiling(finding)});
  std::vector<CaseLine> lines = read_tree_cases(workspace).by_operator[workspace.selected()[0]];
  std::erase_if(lines, [](const CaseLine& line) { return line.only_advises(); });
  return lines;
}

fs::path choose_file(const fs::path& root, const Finding& finding, const std::vector<CaseLine>& lines) {
  fs::path beside = (root / finding.source).parent_path() / (finding.op + ".cases");
  if (lines.empty() || fs::exists(beside)) return beside;
  const auto named = std::ranges::find_if(
      lines, [&](const CaseLine& line) { return fs::path(line.file).stem() == finding.op; });
  return root / (named == lines.end() ? lines[0] : *named).file;
}

std::string_view line_ending_of(std::string_view text) {
  const std::size_t first = text.find_first_of("\r\n");
  if (first == std::string_view::npos) return "\n";
  return text.substr(first, text.substr(first).starts_with("\r\n") ? 2 : 1);
}

/// UTF-16 becomes UTF-8, with a mark so that its editor still knows it. Other bytes stay as they are.
std::string read_for_appending(const fs::path& file) {
  std::string content = fs::exists(file) ? system::read_bytes(file) : "";
  if (content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF"))
    content = "\uFEFF" + system::decode_text(std::move(content));
  if (!content.empty() && !content.ends_with('\n') && !content.ends_with('\r'))
    content += line_ending_of(content);
  return content;
}

int append_line(const fs::path& file, const std::string& line) {
  std::string content = read_for_appending(file);
  content += line + std::string(line_ending_of(content));
  system::write_file(file, content);
  return split_case_file(file, content).back().line;
}

/// `AddRmsNorm` becomes `add_rms_norm`.
std::string snake_case(std::string_view name) {
  std::string text;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool is_upper = std::isupper(static_cast<unsigned char>(name[at])) != 0;
    if (is_upper && at > 0 && std::islower(static_cast<unsigned char>(name[at - 1])) != 0) text += '_';
    text += static_cast<char>(std::tolower(static_cast<unsigned char>(name[at])));
  }
  return text;
}

fs::path choose_test_file(const fs::path& root, const Finding& finding) {
  Workspace workspace({.search = {.paths = {root / finding.source}, .root = root},
                       .ops = {finding.op},
                       .tiling = is_of_tiling(finding)});
  const tree::Operator& op = *workspace.selected()[0];
  const std::vector<const tree::TestFile*> files = workspace.tests().files_of(op);
  if (!files.empty()) {
    // The trees' builds take the files with this ending, and one for a chip lies deeper.
    return (*std::ranges::min_element(files, {},
                                      [](const tree::TestFile* it) {
                                        return std::pair(!it->path.ends_with("_infershape.cpp"),
                                                         std::ranges::count(it->path, '/'));
                                      }))
        ->path;
  }
  return fs::path(tree::operator_folder(op.source.native())) / "tests/ut/op_host" /
         ("test_" + snake_case(op.name) + "_infershape.cpp");
}

}  // namespace

SavedCase save_test(const fs::path& root, const Finding& finding) {
  const fs::path file = choose_test_file(fs::weakly_canonical(fs::absolute(root)), finding);
  std::string content = read_for_appending(file);
  const std::string ending(line_ending_of(content));
  const std::size_t start = finding.test.find("\nTEST(") + 1;
  const std::string heading = finding.test.substr(start, finding.test.find('\n', start) - start);
  const bool is_new = !mentions(blank_comments(content), heading);
  if (is_new) {
    const std::size_t gap = finding.test.find("\n\n");
    std::string includes;
    for (const std::string& line : split(finding.test.substr(0, gap), "\n")) {
      if (!mentions(blank_comments(content),
                    line.substr(line.find(' ') + 2, line.size() - line.find(' ') - 3)))
        includes += line + ending;
    }
    // After GoogleTest's own, which is outside any condition.
    const std::size_t first = blank_comments(content).find("gtest/gtest.h");
    content.insert(first == kNowhere ? content.size() : content.find(ending, first) + ending.size(),
                   includes);
    content += ending;
    for (const std::string& line : split(finding.test.substr(gap), "\n")) content += line + ending;
    fs::create_directories(file.parent_path());
    system::write_file(file, content);
  }
  return {file, line_at(content, content.rfind(heading)), is_new};
}

SavedCase save_witness(const fs::path& root, const Finding& finding) {
  const fs::path real_root = fs::weakly_canonical(fs::absolute(root));
  const std::vector<CaseLine> lines = stored_lines(real_root, finding);
  const std::string line = line_for(finding);
  const LineParts wanted(line);
  for (const CaseLine& stored : lines) {
    if (LineParts(stored.text).says_all_of(wanted)) return {real_root / stored.file, stored.line, false};
  }
  const fs::path file = choose_file(real_root, finding, lines);
  return {file, append_line(file, line), true};
}

}  // namespace infercheck
