#include "reference/model.h"

#include "core/error.h"
#include "core/text/spelling.h"
#include "reference/engine/binding.h"
#include "reference/engine/earlier_version.h"
#include "reference/engine/rule_model.h"

namespace infercheck::reference {
namespace {

struct Member {
  const Family* family;
  std::string_view line;
};

std::optional<Member> find_member(std::string_view op) {
  for (const Registration* entry = Registration::first(); entry != nullptr; entry = entry->next()) {
    for (const std::string_view line : entry->family().operators) {
      if (line.starts_with(op) && declared_name(line) == op) return Member{&entry->family(), line};
    }
  }
  return std::nullopt;
}

/// The members that an operator may be bound like, in the order to try them.
std::vector<Member> find_patterns(std::string_view name) {
  std::vector<Member> members;
  std::vector<std::string> names = modelled_operators();
  for (const Registration* entry = Registration::first(); entry != nullptr; entry = entry->next()) {
    const Family& family = entry->family();
    if (family.name.empty()) continue;
    names.emplace_back(family.name);
    if (family.name != name) continue;
    for (const std::string_view line : family.operators) members.push_back({&family, line});
  }
  if (const std::optional<Member> member = find_member(name)) members.push_back(*member);
  if (members.empty()) {
    throw Error("no family or modelled operator is called '" + std::string(name) + "'" +
                suggest(name, names));
  }
  return members;
}

/// A rule by role reads no attribute but its key, so the others need not agree.
void drop_idle_attributes(Declaration& declared, Signature& actual) {
  const std::size_t kept = declared.roles.key + 1;
  declared.signature.attributes.resize(kept);
  if (actual.attributes.size() > kept) actual.attributes.resize(kept);
}

/// Which inputs stand aside cannot be told from a signature, so such a member is no pattern for a newcomer.
bool has_side_inputs(const Declaration& declared) {
  return declared.roles.typed.size() < declared.signature.inputs.size();
}

std::unique_ptr<Model> bind(const Family& family, const Declaration& declared, const Signature& signature) {
  return make_rule_model(family, declared, narrow_signature(declared.signature, signature));
}

}  // namespace

Expectation expectation_of(const Verdict& verdict) {
  Expectation expectation;
  for (std::size_t i = 0; i < verdict.outputs.size(); ++i)
    expectation.outputs.push_back(is_modelled(verdict, i) ? std::optional(verdict.outputs[i]) : std::nullopt);
  return expectation;
}

std::vector<std::string> modelled_operators() {
  std::vector<std::string> names;
  for (const Registration* entry = Registration::first(); entry != nullptr; entry = entry->next()) {
    for (const std::string_view text : entry->family().operators) names.emplace_back(declared_name(text));
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Shape cross_operands(Case& c) {
  const std::array<Shape, 3> shapes{Shape{1, 3}, Shape{2, 1}, Shape{2, 3}};
  std::size_t count = 0;
  for (List<Tensor>& instances : c.inputs) {
    for (Tensor& tensor : instances) {
      // A later input of one element may be a scalar factor.
      if (!tensor.constant && (count < 2 || (tensor.shape != Shape{} && tensor.shape != Shape{1})))
        tensor.shape = shapes[std::min<std::size_t>(count++, 2)];
    }
  }
  return shapes[2];
}

bool broadcasts(std::string_view op) {
  const std::unique_ptr<Model> model = make_model(op);
  if (model == nullptr || model->examples().empty() || model->signature().inputs.size() < 2 ||
      model->signature().inputs[0].presence != Presence::required)
    return false;
  Case c = model->examples()[0];
  const Shape stretched = cross_operands(c);
  Verdict verdict;
  model->evaluate(c, verdict);
  return verdict.validity == Validity::valid && is_modelled(verdict, 0) &&
         verdict.outputs[0].shape == stretched;
}

std::string_view family_of(std::string_view op) {
  const std::optional<Member> member = find_member(op);
  return member ? member->family->name : std::string_view();
}

std::unique_ptr<Model> make_model(std::string_view op) {
  const std::optional<Member> member = find_member(op);
  if (!member) return nullptr;
  const Declaration declared = parse_declaration(member->line);
  return make_rule_model(*member->family, declared, declared.signature);
}

Attachment attach_model(const Signature& signature) {
  const std::optional<Member> member = find_member(signature.op);
  if (!member) return {};
  const Declaration declared = parse_declaration(member->line);
  const Signature latest = with_later_attributes(signature, declared.signature);
  std::string mismatch = find_mismatch(declared.signature, latest);
  if (!mismatch.empty()) return {.mismatch = std::move(mismatch)};
  std::unique_ptr<Model> model = bind(*member->family, declared, latest);
  if (latest.attributes.size() > signature.attributes.size())
    model = serve_earlier_version(std::move(model), signature.attributes.size());
  if (model == nullptr) return {.mismatch = find_mismatch(declared.signature, signature)};
  return {.model = std::move(model)};
}

bool is_family_name(std::string_view name) {
  for (const Registration* entry = Registration::first(); entry != nullptr; entry = entry->next()) {
    if (entry->family().name == name) return true;
  }
  return false;
}

void require_family(std::string_view family) { find_patterns(family); }

std::unique_ptr<Model> join_family(const Signature& signature, std::string_view family) {
  const std::vector<Member> patterns = find_patterns(family);
  std::string reason;
  for (const Member& pattern : patterns) {
    Declaration declared = parse_declaration(pattern.line);
    if (!reason.empty() && has_side_inputs(declared)) continue;
    Signature compared = signature;
    if (pattern.family->rule_by_role != nullptr) drop_idle_attributes(declared, compared);
    const std::string misfit = find_misfit(declared.signature, compared);
    if (misfit.empty()) return bind(*pattern.family, declared, signature);
    if (reason.empty()) reason = "against " + std::string(pattern.line) + ", " + misfit;
  }
  throw Error(signature.op + " does not fit the family '" + std::string(family) + "': " + reason);
}

}  // namespace infercheck::reference
