#include "tool/compile/helpers.h"

#include <algorithm>

#include "core/cxx/source.h"
#include "core/error.h"
#include "core/text/spelling.h"
#include "tool/compile/diagnosis.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"

namespace infercheck::compile {
namespace {

/// Each candidate costs a compilation, and a common name has many.
constexpr std::size_t kMostCandidates = 8;

/// Whether the name has a body or a value after it, or is a class whose members have.
bool seems_to_define(std::string_view code, std::string_view name) {
  for (std::size_t at = 0; (at = find_identifier(code, name, at)) != std::string_view::npos;) {
    const std::string_view before = trim_code(code.substr(0, at));
    at = skip_blanks(code, at + name.size());
    if (name == "operator") at = std::min(code.find('(', at + 1), code.size());
    if (comes_next(code, at, '(')) {
      const std::size_t close = std::min(find_closing_bracket(code, at), code.size() - 1);
      const std::size_t next = skip_blanks(code, close + 1);
      if (next < code.size() && (code[next] == '{' || code[next] == ':' || is_name_character(code[next])))
        return true;
    } else if (!before.empty() && !before.ends_with("return") &&
               (is_name_character(before.back()) || mentions(">*&:", before.substr(before.size() - 1)) ||
                code.substr(at).starts_with("::"))) {
      if (at < code.size() && mentions("=[{;:", code.substr(at, 1))) return true;
    }
  }
  return false;
}

bool file_seems_to_define(const std::string& file, const std::string& name) try {
  const std::string bytes = system::read_bytes(file);
  return mentions(bytes, name) && seems_to_define(blank_comments_and_literals(bytes), name);
} catch (const Error&) {
  return false;
}

bool is_in_checkout_namespace(const std::string& symbol) {
  return std::ranges::any_of(
      std::initializer_list{"3Ops4Base", "7AscendC", "13matmul_tiling", "Conv", "MatmulGet", "MatmulBatch"},
      [&](const char* space) { return mentions(symbol, space); });
}

std::vector<std::string> sources_of_headers(const Object& user, const std::string& name) {
  std::vector<std::string> sources = sources_named_like(user.inputs);
  std::erase_if(sources, [&](const std::string& source) {
    return !tree::is_file(source) || !mentions(system::read_bytes(source), name);
  });
  return sources;
}

}  // namespace

std::vector<std::string> sources_named_like(const std::vector<std::string>& headers) {
  std::vector<std::string> sources;
  for (const std::string_view header : headers) {
    const std::string stem =
        "/" + std::string(tree::name_of(header).substr(0, tree::name_of(header).rfind('.')));
    for (const std::string& base : {std::string(tree::parent_of(header)) + stem,
                                    std::string(tree::parent_of(tree::parent_of(header))) + "/src" + stem}) {
      for (const char* extension : {".cpp", ".cc", ".cxx"}) sources.push_back(base + extension);
    }
  }
  return sources;
}

std::optional<std::vector<std::string>> HelperSearch::candidates(const std::string& name, const Object& user,
                                                                 int step) {
  if (step == 0) return sources_of_headers(user, name);
  if (step > std::ssize(tree::kReaches)) return std::nullopt;
  const tree::Files files = index_.around(user.source, tree::kReaches[step - 1]);
  if (files.empty()) return std::vector<std::string>();
  const std::string key = name + '\0' + files.front() + '\0' + std::to_string(files.size());
  std::vector<std::string> sources = definers_.get(key, [&] {
    std::vector<std::string> found;
    std::ranges::copy_if(files, std::back_inserter(found), [&](const std::string& file) {
      return tree::is_source(file) && file_seems_to_define(file, name);
    });
    return found;
  });
  // A test's stub would change what the operator does.
  std::erase_if(sources,
                [&](const std::string& file) { return tree::distance(user.source, file).through_tests; });
  tree::sort_nearest_first(sources, user.source);
  sources.resize(std::min(sources.size(), kMostCandidates));
  return sources;
}

const std::vector<std::string>& HelperSearch::definers_in_checkouts(const std::string& name) {
  return definers_.get(name, [&] {
    std::vector<std::string> found = compiler_.checkouts().sources();
    std::erase_if(found, [&](const std::string& file) { return !file_seems_to_define(file, name); });
    return found;
  });
}

std::variant<const Object*, BuildFailure> HelperSearch::find_provider(const std::string& symbol,
                                                                      const Object& user, Request request) {
  const std::string name = unqualified_name(symbol);
  const SourceRole test_role = request.role;
  const std::string macro = std::exchange(request.macro, "");
  const bool tiles = is_for_tiling(test_role);
  if (tiles) request.wanted.clear();
  for (const std::string& source : tiles ? definers_in_checkouts(name) : std::vector<std::string>()) {
    if (!is_in_checkout_namespace(symbol) && user.role != SourceRole::checkout) break;
    const Object& object = compiler_.compile({source, request.flavour, SourceRole::checkout});
    if (object.symbols.defines(symbol)) return &object;
    if (object.failure) return *object.failure;
  }
  for (int step = 0; const auto sources = candidates(name, user, step); ++step) {
    for (const std::string& source : *sources) {
      if (source == user.source) continue;
      request.source = source;
      const bool is_in_tests = tree::is_in_tests(source, index_.root());
      request.role = is_in_tests ? test_role : tiles ? SourceRole::tiling : SourceRole::inference;
      request.macro = is_in_tests ? macro : "";
      const Object& object = compiler_.compile(request);
      if (object.symbols.defines(symbol)) return &object;
      // Going on could put a namesake's function in place of the broken one.
      if (object.failure && (object.failure->kind == Aspect::machine || file_seems_to_define(source, name)))
        return *object.failure;
    }
  }
  return diagnose_undefined(symbol, user.source, index_);
}

std::optional<BuildFailure> HelperSearch::complete(std::vector<const Object*>& objects, Flavour flavour,
                                                   bool is_sliced, SourceRole test_role,
                                                   const std::string& macro) {
  const std::size_t own = objects.size();
  Request request{.flavour = flavour, .role = test_role, .macro = macro, .is_sliced = is_sliced};
  for (std::size_t i = 0; i < objects.size(); ++i) {
    const Object& user = *objects[i];
    if (user.failure) return user.failure;
    for (const std::string& symbol : user.symbols.needed) {
      const auto defines = [&](const Object* object) { return object->symbols.defines(symbol); };
      const bool is_last_resort = symbol.starts_with("_ZN3ops8ToString");
      if (std::ranges::any_of(objects, defines) || (!is_last_resort && worker_.contains(symbol))) continue;
      const std::string name = demangle(symbol);
      for (const std::string_view word : words_of(std::string_view(name).substr(0, name.find('('))))
        request.wanted.emplace(word);
      const auto provider = find_provider(symbol, user, request);
      if (const auto* failure = std::get_if<BuildFailure>(&provider)) {
        if (failure->kind != Aspect::machine && worker_.contains(symbol)) continue;
        return *failure;
      }
      // A slice of a helper gives way to a larger one.
      const Object* helper = std::get<const Object*>(provider);
      const auto smaller =
          std::ranges::find(objects.begin() + own, objects.end(), helper->source, &Object::source);
      if (smaller != objects.end()) {
        i -= static_cast<std::size_t>(smaller - objects.begin()) <= i ? 1 : 0;
        objects.erase(smaller);
      }
      objects.push_back(helper);
    }
  }
  return std::nullopt;
}

}  // namespace infercheck::compile
