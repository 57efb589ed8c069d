#pragma once

#include <memory>

#include "core/text/parse.h"
#include "properties/trial/trial.h"
#include "tool/protocol/job.h"

namespace infercheck::worker {

/// Sends all that the library registers. Throws Error.
void send_census(const std::string& library);

/// Each of these throws Error if it fails, in a static initialiser or an OpDef too.
void load_library(const std::string& library);
host::RegisteredOperator describe_loaded(const std::string& op, const std::string& proto, bool must_infer);
host::TilingFunctions describe_loaded_tiling(const std::string& op);
/// All these steps, after which the libraries' other registrations are forgotten.
host::RegisteredOperator load_operator(const protocol::Job& job, const std::string& library,
                                       const std::string& proto,
                                       const std::vector<protocol::TilingLibrary>& tiling = {});

/// With all that the job says of how to judge the operator.
properties::Target target_for(const protocol::Job& job, host::Subject& subject,
                              const properties::Domain& domain, reference::Model* model);

/// infercheck.toml asks for something that does not suit the operator.
class ConfigError : public Error {
 public:
  using Error::Error;
};

struct StoredCase {
  /// Into Job::cases.
  std::size_t index = 0;
  ParsedCase parsed;
  /// What its comments say, and the twin that they name.
  Witness saved;
  std::optional<Case> twin;
};

/// The job's operator, ready for the laws.
class Loaded {
 public:
  explicit Loaded(const protocol::Job& job);

  const protocol::Job& job() const { return job_; }
  const properties::Target& target() const { return target_; }
  const Signature& signature() const { return subject_.signature(); }
  /// Why a model of the operator's name was not used; else empty.
  const std::string& model_mismatch() const { return attachment_.mismatch; }

  /// One of the job's cases. If it is malformed, the tool is told.
  std::optional<StoredCase> read_case(std::size_t index) const;
  /// All that can be read.
  std::vector<StoredCase> read_cases() const;
  /// A case of an earlier run, which a changed signature may have made unreadable. Nothing if it is of the
  /// other stage.
  std::optional<Case> try_to_read(std::string_view text) const;

  void learn_words(const Case& c) { domain_.vocabulary.learn(c); }

 private:
  const protocol::Job& job_;
  /// The first family before the library was loaded. Any in front of it is the user's.
  const void* first_shipped_;
  host::Subject subject_;
  reference::Attachment attachment_;
  properties::Domain domain_;
  properties::Target target_;
};

}  // namespace infercheck::worker
