#include "tool/compile/slice.h"

#include <algorithm>
#include <array>
#include <deque>

#include "core/cxx/directives.h"
#include "core/cxx/source.h"
#include "core/cxx/top_level.h"
#include "core/list.h"
#include "tool/compile/tiling.h"

namespace infercheck::compile {
namespace {

/// Blanks `.Tiling(f)` and its like, which would keep `f`.
void unchain(std::string& text, std::string& code, std::size_t begin, std::size_t end,
             std::initializer_list<std::string_view> calls) {
  for (const std::string_view call : calls) {
    for (std::size_t at = begin;
         (at = find_identifier(std::string_view(code).substr(0, end), call, at)) != kNowhere; ++at) {
      const std::string_view before = trim_code(std::string_view(code).substr(begin, at - begin));
      const std::size_t open = code.find('(', at);
      const std::size_t close = open == kNowhere ? open : find_closing_bracket(code, open);
      if (!before.ends_with('.') || close >= end) continue;
      const std::size_t dot = code.rfind('.', at);
      blank_out(text, dot, close + 1);
      blank_out(code, dot, close + 1);
    }
  }
}

struct File {
  File(std::string file, std::string_view original)
      : path(std::move(file)), text(without_tiling_bodies(original)) {
    if (text.empty()) text = original;
    without_comments = blank_comments(text);
    directives = blank_comments_and_literals(text);
    code = blank_directives(directives);
    unchain(text, code, 0, code.size(),
            {"SetTiling", "SetCheckSupport", "SetOpSelectFormat", "SetOpSupportInfo", "SetOpSpecInfo",
             "SetParamGeneralize"});
    declarations = split_top_level(code);
    for (const TopLevel& it : declarations) {
      if (it.kind != TopLevel::Kind::macro_call) continue;
      unchain(text, code, offset_of(it), offset_of(it) + it.text.size(),
              {"Tiling", "TilingParse", "GenSimplifiedKey", "CalcOpParam", "GenerateTask", "CheckSupport",
               "OpSelectFormat", "InferFormat", "OpExecuteFunc", "Op2StageExecuteFuncs"});
    }
  }

  std::size_t offset_of(const TopLevel& declaration) const { return declaration.text.data() - code.data(); }

  /// Its directives stay, since they may pair with others.
  void blank(const TopLevel& declaration) {
    const std::size_t begin = offset_of(declaration);
    blank_out(text, begin, begin + declaration.text.size());
    for (const std::string_view line :
         find_directives(std::string_view(directives).substr(begin, declaration.text.size()))) {
      const std::size_t at = line.data() - directives.data();
      text.replace(at, line.size(), without_comments, at, line.size());
    }
  }

  std::string path;
  std::string text;
  /// Each lacks more of the text: comments, then literals, then directives.
  std::string without_comments;
  std::string directives;
  std::string code;
  std::vector<TopLevel> declarations;
};

class Slicer {
 public:
  Slicer(const std::string& source, const Texts& texts, const std::set<std::string>& wanted) {
    for (const auto& [path, text] : texts) macros_.learn(files_.emplace_back(path, text).directives);
    for (const File& file : files_) {
      for (const TopLevel& it : file.declarations) {
        if (it.kind == TopLevel::Kind::type) types_.insert(it.names.begin(), it.names.end());
      }
    }
    for (const File& file : files_) {
      for (const TopLevel& it : file.declarations) {
        for (const std::string_view name : handles_of(it)) by_name_.emplace(name, &it);
        if (is_root(it, file.path == source, wanted.empty())) open_.push_back(&it);
      }
    }
    for (const std::string& name : wanted) need(name);
  }

  Texts run(const Texts& texts) && {
    while (!open_.empty()) {
      const TopLevel* next = open_.back();
      open_.pop_back();
      if (!kept_.insert(next).second) continue;
      for (const std::string_view word : macros_.reached_from(next->text)) need(word);
    }
    Texts changed;
    for (File& file : files_) {
      for (const TopLevel& it : file.declarations) {
        if (!kept_.contains(&it)) file.blank(it);
      }
      if (file.text != texts.at(file.path)) changed[file.path] = std::move(file.text);
    }
    return changed;
  }

 private:
  void need(std::string_view name) {
    const auto [first, last] = by_name_.equal_range(name);
    for (auto entry = first; entry != last; ++entry) open_.push_back(entry->second);
    by_name_.erase(first, last);
    if (!macros_.is_pasted(name)) return;
    for (const auto& [whole, declaration] : by_name_) {
      if (has_piece(whole, name)) open_.push_back(declaration);
    }
  }

  /// The names whose use keeps it. A member goes with its class, and an operator with the types in its head.
  std::vector<std::string_view> handles_of(const TopLevel& it) const {
    if (types_.contains(it.qualifier)) return {it.qualifier};
    if (it.kind == TopLevel::Kind::macro_call)
      return it.text.starts_with("BEGIN_") ? it.names : std::vector<std::string_view>();
    if (!it.names.empty()) return it.names;
    std::vector<std::string_view> types = words_of(it.text.substr(0, it.text.find('{')));
    std::erase_if(types, [&](std::string_view word) { return !types_.contains(word); });
    return types;
  }

  bool is_root(const TopLevel& it, bool is_in_source, bool exports) const {
    const bool is_macro = it.kind == TopLevel::Kind::macro_call;
    if (it.text.starts_with("using") && find_identifier(it.text, "namespace") != kNowhere) return true;
    const bool is_exported = is_in_source && exports && !it.is_internal && it.kind != TopLevel::Kind::type &&
                             !is_macro && !it.text.starts_with("const") &&
                             (it.kind == TopLevel::Kind::function || mentions(it.text, "="));
    const bool is_operator = it.kind == TopLevel::Kind::function && handles_of(it).empty();
    if ((!it.runs_on_load && !is_exported && !is_operator) || it.text.starts_with("using")) return false;
    const std::set<std::string_view> words = macros_.reached_from(it.text);
    const auto has = [&](std::string_view word) { return words.contains(word); };
    if (it.runs_on_load && std::ranges::any_of(kRegistrationWords, has)) return true;
    if (mentions(it.space, "tiling") || std::ranges::any_of(words, has_other_business)) return false;
    // A macro that nothing defines may have been meant to register, so the source should fail.
    if (is_macro) return is_in_source || macros_.defines(words_of(it.text)[0]);
    return !it.text.starts_with("const") && !it.text.starts_with("static const");
  }

  static constexpr std::array kRegistrationWords{"IMPL_OP", "IMPL_OP_INFERSHAPE", "OP_ADD",
                                                 "OpImplRegisterV2", "REGISTER_OP_AICORE_CONFIG"};

  std::deque<File> files_;
  MacroUses macros_;
  std::set<std::string_view> types_;
  std::multimap<std::string_view, const TopLevel*> by_name_;
  std::vector<const TopLevel*> open_;
  std::set<const TopLevel*> kept_;
};

}  // namespace

bool has_other_business(std::string_view text) {
  return std::ranges::any_of(
      std::initializer_list{"Tiling", "tiling", "TILING", "TUNING", "AscendC", "ASCENDC_TPL", "op_kernel",
                            "__aicore__", "ExeResGeneration", "OpCheckContext", "OpExecute", "IMPL_OP_CT",
                            "IMPLEMT_", "_FUNC_REG", "Operator"},
      [&](const char* sign) { return mentions(text, sign); });
}

bool tiles_on_load(std::string_view source) {
  if (!mentions(source, "AscendC") && !mentions(source, "matmul_tiling")) return false;
  const std::string code = blank_directives(blank_comments_and_literals(source));
  return std::ranges::any_of(split_top_level(code), [](const TopLevel& it) {
    return it.kind == TopLevel::Kind::other && it.runs_on_load && mentions(it.text, "(") &&
           (mentions(it.space, "tiling") || has_other_business(it.text));
  });
}

Texts slice_for_inference(const std::string& source, const Texts& files,
                          const std::set<std::string>& wanted) {
  return Slicer(source, files, wanted).run(files);
}

}  // namespace infercheck::compile
