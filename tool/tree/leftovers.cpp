#include "tool/tree/leftovers.h"

#include <algorithm>

#include "core/cxx/source.h"
#include "tool/system/files.h"
#include "tool/tree/paths.h"
#include "tool/tree/tiling.h"

namespace infercheck::tree {
namespace {

class Leftovers {
 public:
  Leftovers(Catalogue& catalogue, Tree& tree) : catalogue_(catalogue), tree_(tree) {
    for (std::size_t i = 0; i < tree.operators.size(); ++i) by_name_.emplace(tree.operators[i].name, i);
  }

  void adopt(const Part& part) {
    if (is_taken(part)) return;
    by_name_.emplace(part.op, tree_.operators.size());
    tree_.operators.push_back(catalogue_.assemble(part));
    if (!part.follows_shape) list(part, "only a dtype function");
  }

  void list_declaration(const Part& part) {
    // A copy in a shared header, or a second one in the operator's folder, declares nothing new.
    const std::string_view folder = operator_folder(part.file);
    const bool is_shared =
        folder == parent_of(part.file) || mentions(part.file.substr(tree_.root.native().size()), "/common/");
    const auto is_near = [&](const Operator& op) {
      return is_shared || operator_folder(op.source.native()) == folder;
    };
    if (any_namesake(part, is_near) || !listed_.emplace(part.op, folder).second || is_taken(part)) return;
    const bool has_namesake = catalogue_.find_shape(part) != nullptr;
    if (!is_shared || !has_namesake) list(part, "no shape or dtype function");
  }

  /// After list_declaration.
  void adopt_for_tiling(const Part& part, bool is_wanted) {
    const std::string_view folder = operator_folder(part.file);
    const auto is_near = [&](const Operator& op) { return operator_folder(op.source.native()) == folder; };
    if (!listed_.contains({part.op, folder}) || any_namesake(part, is_near) || is_taken(part) ||
        !seems_to_have_tiling(tree_, {.source = part.file}) || !tiled_.emplace(part.op, folder).second)
      return;
    if (!is_wanted) return tree_.only_tiled.push_back({part.op, part.file, part.line});
    tree_.operators.push_back(catalogue_.assemble(part));
    tree_.operators.back().is_only_tiled = true;
  }

  void list_function(const Part& part) {
    const auto names_it = [&](const std::string& file) {
      return file != part.file && is_code(file) &&
             find_identifier(system::read_bytes(file), part.op) != kNowhere;
    };
    if (std::ranges::none_of(tree_.index->around(part.file, Reach::folder), names_it))
      list(part, "function never registered");
  }

 private:
  bool any_namesake(const Part& part, const auto& holds) const {
    const auto [first, last] = by_name_.equal_range(part.op);
    return std::any_of(first, last, [&](const auto& entry) { return holds(tree_.operators[entry.second]); });
  }

  /// By an operator that was found, or by one outside the searched paths.
  bool is_taken(const Part& part) {
    if (any_namesake(part, [&](const Operator& op) { return op.has_part_in(part.file); })) return true;
    const Part* shape = catalogue_.find_shape(part);
    return shape != nullptr && (operator_folder(shape->file) == operator_folder(part.file) ||
                                catalogue_.assemble(*shape).has_part_in(part.file));
  }

  void list(const Part& part, std::string cause) {
    tree_.unchecked.push_back(
        {part.op, fs::path(part.file).lexically_relative(tree_.root), part.line, std::move(cause)});
  }

  Catalogue& catalogue_;
  Tree& tree_;
  std::multimap<std::string, std::size_t> by_name_;
  std::set<std::pair<std::string, std::string_view>> listed_;
  std::set<std::pair<std::string, std::string_view>> tiled_;
};

}  // namespace

void account_for_the_rest(const Parts& searched, Catalogue& catalogue, bool with_tiling, Tree& tree) {
  Leftovers leftovers(catalogue, tree);
  for (const Part* part : searched) {
    if (part->follows_shape) leftovers.adopt(*part);
  }
  for (const Part* part : searched) {
    if (part->has_dtype_function) leftovers.adopt(*part);
  }
  for (const Part* part : searched) {
    if (part->kind == Part::Kind::proto || part->kind == Part::Kind::definition)
      leftovers.list_declaration(*part);
    if (part->kind == Part::Kind::unused) leftovers.list_function(*part);
  }
  for (const Part* part : searched) {
    if (part->kind == Part::Kind::definition) leftovers.adopt_for_tiling(*part, with_tiling);
  }
  std::ranges::sort(tree.operators, {},
                    [](const Operator& op) { return std::tie(op.source.native(), op.name); });
  std::ranges::sort(tree.unchecked);
}

}  // namespace infercheck::tree
