#include "tool/tree/impact.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/text/cpp_source.h"
#include "core/text/spelling.h"
#include "tool/system/files.h"
#include "tool/system/parallel.h"
#include "tool/tree/helpers.h"
#include "tool/tree/parts.h"
#include "tool/tree/paths.h"

namespace infercheck::tree {
namespace {

bool contains(const std::vector<std::string>& list, std::string_view item) {
  return std::ranges::find(list, item) != list.end();
}

std::string text_or_nothing(const std::string& file) try {
  return system::read_text(file);
} catch (const Error&) {
  return {};
}

/// Whether the file may have held a proto, an OpDef, a companion or a model that the operator has now lost.
bool may_have_been_a_part(const Operator& op, const std::string& file) {
  if (!is_source(file) && !is_header(file)) return false;
  const std::string_view folder = operator_folder(op.source.native());
  const bool has_own_folder = folder != parent_of(op.source.native());
  const bool is_model = file.ends_with("_model.cpp");
  if (!is_model && distance(op.source.native(), file).through_tests) return false;
  if (is_within(file, folder) && (has_own_folder || !is_file(file))) return true;
  if (mentions(squash(file.substr(parent_of(operator_folder(file)).size())), squash(op.name)) &&
      !is_file(file))
    return true;
  if (operator_folder(file) != parent_of(file) && !mentions(file, "/common/")) return false;
  return is_named_like_a_part(file) &&
         (!is_file(file) || (is_header(file) && op.proto_file.empty() && mentions(name_of(file), "proto")));
}

}  // namespace

const std::string& Impact::real_path(const std::string& file) {
  return real_paths_.get(file, [&] {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(file, error);
    return error ? file : real.string();
  });
}

const Outline& Impact::outline(const std::string& file) {
  return outlines_.get(file, [&] { return outline_of(text_or_nothing(file)); });
}

const Impact::Definers& Impact::definers() {
  return definers_.get("", [&] {
    std::set<std::string> found;
    for (int step = int(Reach::tree); const auto files = index_.around(index_.root(), step, Reach::above);
         ++step) {
      std::ranges::copy_if(*files, std::inserter(found, found.end()), [&](const std::string& file) {
        return is_source(file) && !is_in_tests(file, index_.root());
      });
    }
    const std::vector<std::string> sources(found.begin(), found.end());
    system::parallel_for(sources.size(), jobs_for(sources.size()),
                         [&](std::size_t i) { outline(sources[i]); });
    Definers by_name;
    for (const std::string& source : sources) {
      for (const std::string& name : outline(source).defined) by_name[name].push_back(source);
    }
    return by_name;
  });
}

void Impact::add_helpers(const std::vector<std::string>& files, Footprint& footprint) {
  footprint.helpers = sources_named_like(files);
  std::set<std::string_view> lacking;
  for (const std::string& file : files)
    lacking.insert(outline(file).declared.begin(), outline(file).declared.end());
  for (const std::vector<std::string>* group : {&files, &std::as_const(footprint.helpers)}) {
    for (const std::string& file : *group) {
      if (lacking.empty() || !is_file(file)) continue;
      for (const std::string& name : outline(file).defined) lacking.erase(name);
    }
  }
  // Headers declare much that their includers never use.
  std::string code;
  for (const std::string& file : lacking.empty() ? std::vector<std::string>() : files)
    code += blank_comments_and_literals(text_or_nothing(file));
  for (const std::string_view name : lacking) {
    const std::string_view word = name.substr(name.rfind(':') + 1);
    if (find_identifier(code, word, find_identifier(code, word) + 1) == std::string::npos) continue;
    const auto found = definers().find(std::string(name));
    footprint.has_loose_end |= found == definers().end();
    if (found != definers().end()) append(footprint.helpers, found->second);
  }
}

const Impact::Footprint& Impact::footprint(const std::string& source) {
  return footprints_.get(source, [&] {
    // A build tries both reaches.
    std::vector<std::string> files = sources_.unit(source, Reach::shared).files;
    for (const std::string& file : sources_.unit(source, Reach::above).files) {
      if (!contains(files, file)) files.push_back(file);
    }
    Footprint result;
    for (const std::string& file : files) {
      result.files.push_back(real_path(file));
      result.computes_include |= outline(file).computes_include;
      for (const Include& include : sources_.file(file).includes)
        result.included_names.emplace_back(name_of(include.spelling));
    }
    add_helpers(files, result);
    return result;
  });
}

bool Impact::touches(const Footprint& footprint, const std::string& changed) {
  if (contains(footprint.files, real_path(changed)) || contains(footprint.helpers, changed)) return true;
  if (footprint.computes_include && !is_source(changed)) return true;
  if (contains(footprint.included_names, name_of(changed)) && !is_file(changed)) return true;
  return footprint.has_loose_end && is_source(changed) && !is_in_tests(changed, index_.root());
}

bool Impact::reaches(const Operator& op, const std::vector<fs::path>& changed) try {
  const auto any_change = [&](const auto& holds) {
    return std::ranges::any_of(changed, [&](const fs::path& file) { return holds(file.native()); });
  };
  if (any_change([&](const std::string& file) {
        return (!op.proto_file.empty() && real_path(file) == real_path(op.proto_file)) ||
               may_have_been_a_part(op, file);
      })) {
    return true;
  }
  std::vector<std::string> sources = {op.source};
  append(sources, op.companions);
  append(sources, op.definitions);
  if (!op.model.empty()) sources.push_back(op.model);
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Footprint& built_from = footprint(sources[i]);
    if (any_change([&](const std::string& file) { return touches(built_from, file); })) return true;
    for (const std::string& helper : built_from.helpers) {
      if (!contains(sources, helper) && is_file(helper)) sources.push_back(helper);
    }
  }
  return false;
} catch (const Error&) {
  // Its build will say what cannot be read.
  return true;
}

}  // namespace infercheck::tree
