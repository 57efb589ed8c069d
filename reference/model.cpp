#include "reference/model.h"

#include "reference/engine/binding.h"
#include "reference/engine/declaration.h"
#include "reference/engine/evaluator.h"

namespace infercheck::reference {
namespace {

struct Member {
  const Family& family;
  Signature declared;
};

class RuleModel final : public Model {
 public:
  RuleModel(const Member& member, Signature bound)
      : signature_(std::move(bound)), evaluator_(member.family, member.declared, signature_) {
    for (const std::string_view text : member.family.identities) {
      identities_.push_back(parse_identity(text, member.declared));
    }
    for (const std::string_view text : member.family.examples)
      add_example(parse_example(text, member.declared));
  }

  const Signature& signature() const override { return signature_; }
  std::span<const Constraint> constraints() const override { return evaluator_.constraints(); }
  std::span<const Identity> identities() const override { return identities_; }
  std::span<const Case> examples() const override { return examples_; }
  void evaluate(const Case& c, Verdict& verdict) override { evaluator_.evaluate(c, verdict); }

 private:
  void add_example(const Case& written) {
    Case example = written;
    if (!fit_example(example, signature_)) return;
    if (example.inputs != written.inputs) {
      Verdict verdict;
      evaluator_.evaluate(example, verdict);
      if (verdict.validity != Validity::valid || verdict.broken != 0) return;
    }
    examples_.push_back(std::move(example));
  }

  Signature signature_;
  Evaluator evaluator_;
  std::vector<Identity> identities_;
  std::vector<Case> examples_;
};

/// The newest registration wins, so a user's model replaces one of ours.
std::optional<Member> find_member(std::string_view op) {
  for (const Registration* entry = Registration::newest(); entry != nullptr; entry = entry->next()) {
    for (const std::string_view text : entry->family().operators) {
      if (declared_name(text) == op) return Member{entry->family(), parse_signature(text)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> modelled_operators() {
  std::vector<std::string> names;
  for (const Registration* entry = Registration::newest(); entry != nullptr; entry = entry->next()) {
    for (const std::string_view text : entry->family().operators) names.emplace_back(declared_name(text));
  }
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::unique_ptr<Model> make_model(std::string_view op) {
  const std::optional<Member> member = find_member(op);
  return member ? std::make_unique<RuleModel>(*member, member->declared) : nullptr;
}

Attachment attach_model(const Signature& signature) {
  const std::optional<Member> member = find_member(signature.op);
  if (!member) return {};
  std::string mismatch = find_mismatch(member->declared, signature);
  if (!mismatch.empty()) return {.mismatch = std::move(mismatch)};
  return {.model = std::make_unique<RuleModel>(*member, narrow_signature(member->declared, signature))};
}

}  // namespace infercheck::reference
