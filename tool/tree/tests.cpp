#include "tool/tree/tests.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/text/spelling.h"
#include "tool/system/files.h"
#include "tool/system/parallel.h"
#include "tool/tree/paths.h"
#include "tool/tree/tiling.h"

namespace infercheck::tree {
namespace {

bool mentions_any(std::string_view text, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words, [&](const char* word) { return mentions(text, word); });
}

/// Most of a tree's tests are of kernels, tiling and the aclnn API, and need not be read.
bool may_be_host_test(std::string_view path, std::string_view root, bool with_tiling) {
  if (!is_source(path) || (!is_in_tests(path, root) && !mentions(name_of(path), "test"))) return false;
  return mentions_any(name_of(path), {"infershape", "infer_shape"}) ||
         ((with_tiling || !mentions(name_of(path), "_tiling.")) &&
          !mentions_any(path.substr(root.size()), {"/test_aclnn", "/op_kernel", "/op_api/"}));
}

/// By itself, or through the helpers' executor, whatever that has grown to.
bool calls_inference(std::string_view code) {
  return mentions_any(code, {"InfershapeContextPara", "shape_case_executor.h", "InferShapeTest",
                             "InferDataTypeTest", "InferShapeAndType", "->infer_shape", "->infer_datatype"});
}

bool calls_tiling(std::string_view code) {
  return mentions_any(
      code, {"TilingContextPara", "TilingContextFaker", "tiling_case_executor.h", "->tiling;", "->tiling("});
}

int architecture_of_test(std::string_view path, std::string_view code) {
  if (const int named = architecture_named_by(path); named != 0) return named;
  return mentions(code, "Ascend910B") == mentions(code, "Ascend950") ? 0
         : mentions(code, "Ascend950")                               ? 35
                                                                     : 22;
}

/// The words in quotes, and after `op::`.
std::set<std::string_view> names_in(std::string_view code) {
  std::set<std::string_view> names;
  for (const std::string_view mark : {"\"", "op::"}) {
    for (std::size_t at = 0; (at = code.find(mark, at)) != kNowhere;) {
      const std::size_t start = at += mark.size();
      while (at < code.size() && is_name_character(code[at])) ++at;
      names.insert(code.substr(start, at - start));
    }
  }
  return names;
}

std::set<std::string_view> folders_of(const Operator& op) {
  std::set<std::string_view> folders{operator_folder(op.source.native())};
  const auto add = [&](const fs::path& file) {
    // A header that lies by itself may declare many operators.
    if (operator_folder(file.native()) != parent_of(file.native()))
      folders.insert(operator_folder(file.native()));
  };
  if (!op.proto_file.empty()) add(op.proto_file);
  std::ranges::for_each(op.definitions, add);
  std::ranges::for_each(op.companions, add);
  return folders;
}

/// Whether the test belongs with some operator, of the tree or not, rather than with them all.
bool lies_beside_parts(std::string_view test, std::string_view root) {
  for (std::string_view folder = parent_of(test); folder.size() > root.size(); folder = parent_of(folder)) {
    std::error_code unreadable;
    if (!is_in_tests(std::string(folder) + "/", root) && fs::exists(fs::path(folder) / "op_host", unreadable))
      return true;
  }
  return false;
}

class OperatorIndex {
 public:
  explicit OperatorIndex(const Tree& tree) : root_(tree.root) {
    for (const Operator& op : tree.operators) {
      by_name_.emplace(op.name, &op);
      for (const std::string_view folder : folders_of(op)) by_folder_[folder].push_back(&op);
    }
  }

  const auto& by_folder() const { return by_folder_; }

  /// Of the operators in whose folder it lies, those that it names, or else all. A test that lies elsewhere
  /// is about the nearest of each name.
  std::vector<const Operator*> subjects_of(const std::string& test,
                                           const std::set<std::string_view>& names) const {
    std::vector<const Operator*> neighbours;
    for (std::string_view folder = parent_of(test); neighbours.empty() && folder != "/";
         folder = parent_of(folder)) {
      if (by_folder_.contains(folder)) neighbours = by_folder_.at(folder);
    }
    std::vector<const Operator*> named = neighbours;
    std::erase_if(named, [&](const Operator* op) { return !names.contains(op->name); });
    if (!neighbours.empty() || lies_beside_parts(test, root_)) return named.empty() ? neighbours : named;
    for (const std::string_view name : names) {
      const auto [first, last] = by_name_.equal_range(name);
      const auto nearest = std::ranges::min_element(
          first, last, {}, [&](const auto& it) { return distance(test, it.second->source.native()); });
      if (nearest != last) named.push_back(nearest->second);
    }
    return named;
  }

 private:
  const std::string root_;
  std::multimap<std::string_view, const Operator*> by_name_;
  std::map<std::string_view, std::vector<const Operator*>> by_folder_;
};

/// The qualifiers that end just before `at`, without their last `::`.
std::string_view qualifier_before(std::string_view code, std::size_t at) {
  if (!code.substr(0, at).ends_with("::")) return {};
  std::size_t start = at;
  while (start > 0 && (is_name_character(code[start - 1]) || code[start - 1] == ':')) --start;
  start = std::min(code.find_first_not_of(':', start), at - 2);
  return code.substr(start, at - 2 - start);
}

}  // namespace

std::string_view folder_of_test(std::string_view test, std::string_view root) {
  while (is_in_tests(test, root)) test = parent_of(test);
  return parent_of(test);
}

bool has_tests(std::string_view code) {
  return std::ranges::any_of(std::initializer_list{"TEST", "TEST_F", "TEST_P"}, [&](std::string_view macro) {
    const std::size_t at = find_identifier(code, macro);
    return at != kNowhere && comes_next(code, at + macro.size(), '(');
  });
}

std::vector<std::string> find_value_namespaces(std::string_view code) {
  std::vector<std::string> spaces;
  const auto add = [&](std::string_view space) {
    if (!space.empty() && !std::ranges::contains(spaces, space)) spaces.emplace_back(space);
  };
  if (!mentions(code, "AnyValue")) return spaces;
  for (std::size_t at = 0; (at = find_identifier(code, "AnyValue", at)) != kNowhere; ++at)
    add(qualifier_before(code, at));
  for (std::size_t at = 0; (at = code.find("using namespace Ops::", at)) != kNowhere;) {
    at = code.find("Ops", at);
    add(trim_code(code.substr(at, code.find(';', at) - at)));
  }
  return spaces;
}

std::string namespace_of_any_value(const std::string& header) {
  const std::string code = blank_directives(blank_comments_and_literals(system::read_text(header)));
  const std::size_t end = code.find("class AnyValue");
  std::string space;
  for (std::size_t at = 0; end != kNowhere && (at = find_identifier(code, "namespace", at)) < end;) {
    const std::size_t open = code.find_first_of("{;", at += sizeof "namespace" - 1);
    if (open < end && code[open] == '{' && find_closing_bracket(code, open) > end)
      space.append(space.empty() ? "" : "::").append(trim_code(std::string_view(code).substr(at, open - at)));
  }
  return space;
}

std::vector<TestFile> find_tests(const Tree& tree, const DiscoveryOptions& options, bool with_tiling) {
  const OperatorIndex operators(tree);
  const std::string& root = tree.root.native();
  std::set<std::string> candidates;
  const auto consider = [&](const std::string& file) {
    if (may_be_host_test(file, root, with_tiling) && !is_excluded(file, root, options.excludes))
      candidates.insert(file);
  };
  for (const fs::path& given : options.paths) {
    const std::string path = fs::canonical(given);
    if (fs::is_directory(path)) std::ranges::for_each(tree.index->under(path), consider);
    if (!fs::is_directory(path)) consider(path);
  }
  for (const auto& [folder, owners] : operators.by_folder())
    std::ranges::for_each(tree.index->under(folder), consider);

  std::vector<TestFile> tests;
  tests.reserve(candidates.size());
  for (const std::string& path : candidates) tests.push_back({path});
  system::parallel_for(tests.size(), jobs_for(tests.size()), [&](std::size_t i) {
    TestFile& test = tests[i];
    const std::string text = system::read_text(test.path);
    const auto is_wanted = [&](std::string_view it) {
      return calls_inference(it) || (with_tiling && calls_tiling(it));
    };
    const std::string code = is_wanted(text) ? blank_comments(text) : "";
    if (!is_wanted(code) || !has_tests(code)) return test.path.clear();
    test.tiles = with_tiling && calls_tiling(code) &&
                 (!calls_inference(code) || mentions(name_of(test.path), "tiling"));
    if (test.tiles)
      test.architecture = architecture_of_test(std::string_view(test.path).substr(root.size()), code);
    test.operators = operators.subjects_of(test.path, names_in(code));
    if (const auto spaces = find_value_namespaces(code); !spaces.empty()) test.value_namespace = spaces[0];
    for (const Include& include : find_includes(code))
      test.includes.push_back(fs::path(include.spelling).stem());
  });
  std::erase_if(tests, [](const TestFile& test) { return test.path.empty(); });
  return tests;
}

}  // namespace infercheck::tree
