#include "tool/tree/catalogue.h"

#include <algorithm>

#include "core/cxx/source.h"
#include "core/error.h"
#include "tool/system/files.h"
#include "tool/system/parallel.h"
#include "tool/tree/paths.h"

// Puts an operator together from its parts: the registration of its shape function, its proto, its OpDefs and
// the files that register its other functions. A tree may hold several operators of one name, so a part goes
// to the registration nearest to it. The search widens from the operator's folder to the whole tree, and
// stops once nothing is lacking.
namespace infercheck::tree {
namespace {

using Kind = Part::Kind;

/// Up to this many names, looking for them in a file is quicker than parsing it.
constexpr std::size_t kFewNames = 8;

/// Neighbours in path order are the nearest, so a tree of many copies need not compare every pair.
constexpr int kNamesakesEachSide = 8;

void sort_from(const Part& origin, Parts& parts) {
  std::ranges::sort(parts, {}, [&](const Part* part) {
    return std::tuple(part->file != origin.file, distance(origin.file, part->file),
                      std::string_view(part->file), part->line);
  });
}

/// Gathers what belongs to one registration of a shape function.
class Assembly {
 public:
  explicit Assembly(const Part& shape) : shape_(shape), op_{shape.op, shape.file, shape.line} {
    op_.is_legacy = shape.kind == Kind::legacy;
    op_.has_shape_function = shape.kind == Kind::shape;
  }

  /// Takes the parts that are still lacking, unless they belong to a namesake.
  void take_unclaimed(const Parts& parts) {
    const Assembly before = *this;
    for (const Part* part : parts) {
      const bool belongs_elsewhere = std::ranges::any_of(parts, [&](const Part* rival) {
        const bool is_namesake =
            rival->kind == Kind::shape ? rival->file != shape_.file : before.is_other_signature(*rival);
        return is_namesake && !distance(shape_.file, rival->file).through_tests &&
               steps_between(*part, *rival) < steps_between(*part, shape_);
      });
      const bool is_stub = distance(shape_.file, part->file).through_tests;
      if (!belongs_elsewhere && !is_stub && !before.has(part->kind)) take(*part);
    }
  }

  /// A namesake's signature, or a test's, is better than none.
  void take_any_signature(const Parts& parts) {
    for (const Part* part : parts) {
      if (!has_signature() && (part->kind == Kind::proto || part->kind == Kind::definition)) take(*part);
    }
  }

  bool has(Kind kind) const {
    if (kind == Kind::companion) return has_dtype_function_;
    return std::ranges::any_of(taken_, [&](const Part* part) { return part->kind == kind; });
  }
  bool has_signature() const { return has(Kind::proto) || has(Kind::definition); }
  bool is_complete() const { return has(Kind::proto) && has(Kind::definition) && has(Kind::companion); }
  const Operator& result() const { return op_; }

 private:
  static std::pair<std::size_t, std::size_t> steps_between(const Part& from, const Part& to) {
    const Distance apart = distance(from.file, to.file);
    return from.file == to.file ? std::pair<std::size_t, std::size_t>() : std::pair(apart.up + 1, apart.down);
  }

  /// Another proto or OpDef besides ours shows that its folder holds another operator.
  bool is_other_signature(const Part& part) const {
    return part.kind != Kind::companion && has(part.kind) && !std::ranges::contains(taken_, &part);
  }

  void add_file(std::vector<fs::path>& files, const std::string& file) const {
    if (file != shape_.file && !std::ranges::contains(files, fs::path(file))) files.emplace_back(file);
  }

  void take(const Part& part) {
    op_.has_legacy_function |= part.kind == Kind::legacy && !op_.is_legacy &&
                               operator_folder(part.file) == operator_folder(shape_.file);
    if (part.kind == Kind::legacy || part.kind == Kind::unused ||
        (part.kind == Kind::shape && part.file != shape_.file) ||
        (part.kind == Kind::proto && has(Kind::proto)))
      return;
    // The source's own OpDef is always linked, and leaves no room for another.
    const auto is_own_definition = [&](const Part* taken) {
      return taken->kind == Kind::definition && taken->file == shape_.file;
    };
    if (part.kind == Kind::definition && std::ranges::any_of(taken_, is_own_definition)) return;
    taken_.push_back(&part);
    has_dtype_function_ |= part.has_dtype_function;
    if (part.kind == Kind::companion) add_file(op_.companions, part.file);
    if (part.kind == Kind::definition) add_file(op_.definitions, part.file);
    if (part.kind == Kind::proto) {
      op_.proto_file = part.file;
      op_.proto_text = part.proto_text;
    }
  }

  const Part& shape_;
  Operator op_;
  Parts taken_;
  bool has_dtype_function_ = false;
};

}  // namespace

bool Catalogue::passes(Filter filter, std::string_view file) {
  if (filter == Filter::every_file) return true;
  if (filter == Filter::likely_registrations && (!is_source(file) || mentions(name_of(file), "_def.")))
    return false;
  return is_named_like_a_part(file) || !mentions(file.substr(operator_folder(file).size()), "/op_host/");
}

std::vector<Part> Catalogue::read_file(const std::string& file, bool searched) try {
  std::string bytes = system::read_bytes(file);
  // Only UTF-16 hides names from a search of the bytes.
  if (bytes.starts_with('\xFF') || bytes.starts_with('\xFE')) bytes = system::decode_text(std::move(bytes));
  if (searched && is_model(bytes)) {
    const std::scoped_lock lock(models_mutex_);
    models_.push_back(file);
  }
  const auto is_mentioned = [&](const std::string& op) { return mentions(bytes, op); };
  // Pasting can make a name that the file does not spell.
  if (!searched && wanted_.size() <= kFewNames && bytes.find("##") == std::string::npos &&
      std::ranges::none_of(wanted_, is_mentioned)) {
    return {};
  }
  return finder_.find(file, std::move(bytes), searched);
} catch (const MachineError&) {
  throw;
} catch (const Error&) {
  if (searched) throw;
  return {};
}

Parts Catalogue::read(std::vector<std::string_view> files, bool searched) {
  std::erase_if(files, [&](auto file) { return holds_cases(file) || !files_read_.insert(file).second; });
  std::vector<std::vector<Part>> found(files.size());
  system::parallel_for(files.size(), jobs_for(files.size()),
                       [&](std::size_t i) { found[i] = read_file(std::string(files[i]), searched); });
  Parts added;
  for (const std::vector<Part>& parts : found) {
    for (const Part& part : parts)
      added.push_back(&parts_[part.op][int(part.kind)].emplace(part.file, part)->second);
  }
  return added;
}

Parts Catalogue::read_searched(const std::vector<std::string_view>& files) {
  Parts parts = read(files, true);
  for (const Part* part : parts) wanted_.insert(part->op);
  return parts;
}

/// The parts with the origin's name in those files, nearest first.
Parts Catalogue::look_up(const Part& origin, Files files, Filter filter) {
  const auto is_eligible = [&](std::string_view file) { return passes(filter, file); };
  if (scopes_read_.emplace(files.data(), files.size(), filter).second) {
    std::vector<std::string_view> eligible;
    std::ranges::copy_if(files, std::back_inserter(eligible), is_eligible);
    read(eligible, false);
  }
  Parts found;
  for (const auto& by_file : parts_[origin.op]) {
    const auto middle = by_file.lower_bound(origin.file);
    const auto end = std::ranges::next(middle, kNamesakesEachSide, by_file.end());
    for (auto at = std::ranges::prev(middle, kNamesakesEachSide, by_file.begin()); at != end; ++at) {
      if (std::ranges::binary_search(files, at->first) && is_eligible(at->first))
        found.push_back(&at->second);
    }
  }
  sort_from(origin, found);
  return found;
}

/// Reads the whole folder of each part, where a namesake may be registered in a file of any name.
void Catalogue::add_neighbours(const Part& origin, Parts& parts) {
  for (const Part* part : Parts(parts)) {
    const std::string_view folder = operator_folder(part->file);
    if (folder == parent_of(part->file)) continue;
    for (const Part* neighbour : look_up(*part, index_.under(folder), Filter::every_file)) {
      if (!std::ranges::contains(parts, neighbour)) parts.push_back(neighbour);
    }
  }
  sort_from(origin, parts);
}

const Part* Catalogue::find_shape(const Part& signature) {
  for (const Filter filter : {Filter::likely_registrations, Filter::every_file}) {
    for (const Reach reach : {Reach::folder, Reach::shared}) {
      for (const Part* part : look_up(signature, index_.around(signature.file, reach),
                                      reach == Reach::folder ? Filter::every_file : filter)) {
        if (part->kind == Kind::shape && !distance(signature.file, part->file).through_tests) return part;
      }
    }
  }
  return nullptr;
}

Operator Catalogue::assemble(const Part& shape) {
  Assembly assembly(shape);
  for (const Reach reach : kReaches) {
    if (reach == Reach::tree ? assembly.has_signature() : assembly.is_complete()) break;
    const bool has_both = assembly.has(Kind::proto) && assembly.has(Kind::definition);
    const Filter narrow = has_both ? Filter::likely_registrations : Filter::likely_parts;
    Parts parts = look_up(shape, index_.around(shape.file, reach),
                          reach == Reach::shared ? narrow : Filter::every_file);
    if (reach == Reach::shared) add_neighbours(shape, parts);
    assembly.take_unclaimed(parts);
    if (reach == Reach::tree) assembly.take_any_signature(parts);
  }
  return assembly.result();
}

}  // namespace infercheck::tree
