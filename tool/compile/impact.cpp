#include "tool/compile/impact.h"

#include <algorithm>

#include "core/cxx/source.h"
#include "core/cxx/top_level.h"
#include "core/error.h"
#include "core/text/spelling.h"
#include "tool/compile/helpers.h"
#include "tool/system/files.h"
#include "tool/tree/parts.h"
#include "tool/tree/paths.h"

namespace infercheck::compile {

namespace {

/// The `f` of each `T f(...);` in a function's body. Most are variables, and some declare a function.
void add_local_declarations(std::string_view body, std::set<std::string>& names) {
  for (std::size_t at = 0; (at = body.find('(', at + 1)) != kNowhere;) {
    const std::string_view name = last_word(body.substr(0, at));
    const std::string_view before = trim_code(body.substr(0, name.data() - body.data()));
    const bool follows_type =
        !name.empty() && !before.empty() && !before.ends_with("return") && !before.ends_with("->") &&
        (is_name_character(before.back()) || mentions("*&>", before.substr(before.size() - 1)));
    if (follows_type && comes_next(body, find_closing_bracket(body, at) + 1, ';')) names.emplace(name);
  }
}

}  // namespace

Impact::Impact(const tree::Tree& tree, Sources& sources, Project& project)
    : index_(*tree.index), root_(tree.root), sources_(sources), project_(project) {
  for (const tree::Operator& op : tree.operators)
    operator_folders_.emplace(tree::operator_folder(op.source.native()));
}

const std::string& Impact::real_path(const std::string& file) {
  return real_paths_.get(file, [&] {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(file, error);
    return error ? file : real.string();
  });
}

const Impact::Names& Impact::names_in(const std::string& file) {
  return names_.get(file, [&] {
    const std::string with_directives =
        tree::is_file(file) ? blank_comments_and_literals(system::read_text(file)) : "";
    const std::string code = blank_directives(with_directives);
    Names found{.is_open = has_computed_include(with_directives)};
    for (const TopLevel& it : split_top_level(code)) {
      const bool is_extern = find_identifier(it.text, "extern") != kNowhere;
      const bool is_function = it.kind == TopLevel::Kind::function;
      const bool is_prototype = it.kind == TopLevel::Kind::other && (is_extern || mentions(it.text, "("));
      found.is_open |= is_function && find_identifier(it.text, "extern", it.text.find('{')) != kNowhere;
      if (is_function) add_local_declarations(it.text.substr(it.text.find('{')), found.declared);
      if (it.is_internal && it.qualifier.empty()) continue;
      const auto add = [&](std::set<std::string>& names) {
        for (const std::string_view name : it.names) names.emplace(name);
        if (it.names.empty()) names.emplace("operator");
        if (!it.qualifier.empty()) names.emplace(it.qualifier);
      };
      // A class stands for its members.
      if (is_prototype || it.kind == TopLevel::Kind::type) add(found.declared);
      const bool is_variable = it.kind == TopLevel::Kind::other &&
                               (is_extern || !it.qualifier.empty() || !it.text.starts_with("const"));
      if (is_function || (is_variable && !it.text.starts_with("using"))) add(found.defined);
    }
    return found;
  });
}

/// The source and its headers under any condition. A build tries both reaches.
const std::vector<std::string>& Impact::files_of(const std::string& source) {
  return files_.get(source, [&] {
    const std::vector<std::string>& folders = project_.flags_of(source).include_dirs;
    std::vector<std::string> files = sources_.unit(source, {folders}).files;
    for (const std::string& file : sources_.unit(source, {folders, tree::Reach::tree}).files) {
      if (!std::ranges::contains(files, file)) files.push_back(file);
    }
    return files;
  });
}

/// The operator's folder that holds the file; empty for shared code, which may have an op_host too.
const std::string& Impact::owner_of(const std::string& file) {
  return owners_.get(file, [&] {
    for (fs::path folder = tree::parent_of(file); tree::is_within(folder.native(), root_) && folder != "/";
         folder = folder.parent_path()) {
      std::error_code unreadable;
      const bool has_parts =
          fs::exists(folder / "op_host", unreadable) || fs::exists(folder / "op_graph", unreadable);
      if (operator_folders_.contains(folder) ||
          (has_parts && !mentions(folder.string().substr(root_.size()) + "/", "/common/")))
        return folder.string();
    }
    return std::string();
  });
}

/// For shared code: a source, a header that a shared source includes, or one that may have held a proto.
bool Impact::may_reach_all(const std::string& changed) {
  return reach_all_.get(changed, [&] {
    const auto is_helper_with_it = [&](const std::string& file) {
      return tree::is_source(file) && !tree::is_in_tests(file, root_) && owner_of(file).empty() &&
             std::ranges::contains(files_of(file), changed);
    };
    return tree::is_source(changed) || !tree::is_file(changed) || tree::is_named_like_a_part(changed) ||
           std::ranges::any_of(index_.under(root_), is_helper_with_it);
  });
}

/// Whether the file names a macro to which a CMake file gives a value, outside its own conditions.
bool Impact::lacks_macro_of(const std::string& file, const std::string& cmake) {
  const std::vector<std::string>& macros = cmake_macros_.get(cmake, [&] {
    return tree::is_file(cmake) ? find_cmake_macros(system::read_text(cmake)) : std::vector<std::string>();
  });
  if (macros.empty()) return false;
  const std::string text = system::read_bytes(file);
  return std::ranges::any_of(macros, [&](const std::string& macro) {
    const std::string name = macro.substr(0, macro.find('='));
    const bool is_only_tested = name == macro && !mentions(text, "#error");
    return !name.empty() && !is_only_tested && find_identifier(text, name) != kNowhere;
  });
}

/// `file` is one that an operator is built from.
bool Impact::touches(const std::string& file, const std::string& changed) {
  if (real_path(file) == real_path(changed)) return true;
  if (tree::is_cmake(changed)) return lacks_macro_of(file, changed);
  const auto names_it = [&](const Include& it) {
    return tree::name_of(it.spelling) == tree::name_of(changed);
  };
  if (std::ranges::any_of(sources_.file(file).includes, names_it) && !tree::is_file(changed)) return true;
  if (tree::is_in_tests(changed, root_)) return false;
  // A build may turn to another header of the same spelling.
  const auto may_mean_it = [&](const Include& it) {
    return changed.ends_with("/" + it.spelling) &&
           !tree::is_file(std::string(tree::parent_of(file)) + "/" + it.spelling);
  };
  if (std::ranges::any_of(sources_.file(file).includes, may_mean_it)) return true;
  const std::string& owner = owner_of(file);
  if (!owner.empty() && (names_in(file).is_open || (tree::is_code(changed) && owner_of(changed) == owner)))
    return true;
  // A function or a variable can be taken from another operator's folder with no header from there.
  return tree::is_source(changed) &&
         std::ranges::any_of(names_in(changed).defined,
                             [&](const std::string& name) { return names_in(file).declared.contains(name); });
}

bool Impact::reaches(const tree::Operator& op, const std::vector<fs::path>& changed,
                     const std::vector<std::string>& tiling_sources) try {
  const auto any_change = [&](const auto& holds) {
    return std::ranges::any_of(changed, [&](const fs::path& file) { return holds(file.native()); });
  };
  const auto reaches_at_once = [&](const std::string& file) {
    if (!op.proto_file.empty() && real_path(file) == real_path(op.proto_file)) return true;
    if (tree::name_of(file) == "compile_commands.json") return true;
    if (!tree::is_code(file) || !tree::is_within(file, root_)) return false;
    if (tree::is_in_tests(file, root_) && !file.ends_with("_model.cpp")) return false;
    // Its proto may have left a shared header, and the other operators' are still there.
    if (op.proto_text.empty() && tree::is_header(file) && owner_of(file).empty()) return true;
    // A deleted file with the operator's name may have held one of its parts.
    return (owner_of(file).empty() ? may_reach_all(file) : owner_of(file) == owner_of(op.source)) ||
           (mentions(squash(file.substr(root_.size())), squash(op.name)) && !tree::is_file(file));
  };
  if (any_change(reaches_at_once)) return true;
  std::vector<std::string> sources = {op.source};
  append(sources, op.companions);
  append(sources, op.definitions);
  append(sources, tiling_sources);
  if (!op.model.empty()) sources.push_back(op.model);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const std::vector<std::string>& files = files_of(sources[i]);
    for (const std::string& file : files) {
      if (any_change([&](const std::string& it) { return touches(file, it); })) return true;
    }
    for (const std::string& helper : sources_named_like(files)) {
      if (!std::ranges::contains(sources, helper) && tree::is_file(helper)) sources.push_back(helper);
    }
  }
  return false;
} catch (const Error&) {
  // Its build will say what cannot be read.
  return true;
}

}  // namespace infercheck::compile
