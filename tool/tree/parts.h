#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/system/memo.h"
#include "tool/tree/file_index.h"

namespace infercheck::tree {

/// Something that a file says about an operator.
struct Part {
  enum class Kind {
    shape,       ///< Registers its shape function.
    companion,   ///< Registers something else that inference uses.
    definition,  ///< Its OpDef.
    proto,       ///< Its REG_OP declaration.
    legacy,      ///< Registers a shape function of the older graph API.
    unused,      ///< An infer function that its file never names again. `op` is the function.
  };

  Kind kind;
  std::string op;
  std::string file;
  int line = 0;
  bool has_dtype_function = false;
  std::string proto_text;
  /// An OpDef in which an output follows the shape of an input.
  bool follows_shape = false;
};

/// Builds and loads a source, and gives the parts that it registers, without their lines. Nothing if it does
/// not build.
using Census = std::function<std::optional<std::vector<Part>>(const std::string& source)>;

/// Whether the file's name suggests registrations or declarations.
bool is_named_like_a_part(std::string_view file);

/// Whether a source is written against our models' headers.
bool is_model(std::string_view text);

/// Whether code spells one of the names through which inference gets registered.
bool mentions_registration(std::string_view code);

/// Finds the parts in files. The usual registrations are read from the text. A source that may register in
/// any other way goes to the census, if there is one. Threads may share it.
class PartFinder {
 public:
  PartFinder(FileIndex& index, Census census) : index_(index), census_(std::move(census)) {}

  /// A file among tests gets no census, unless the user asked about it.
  std::vector<Part> find(const std::string& file, std::string bytes, bool is_searched);

 private:
  struct Header {
    std::vector<const std::string*> includes;
    bool registers = false;
  };

  std::vector<const std::string*> includes_of(const std::string& file, std::string_view bytes);
  /// The code of all its headers, if any of them mentions registration.
  std::vector<std::string_view> registering_headers(const std::string& file, std::string_view bytes);
  std::vector<Part> source_parts(const std::string& file, std::string_view text,
                                 const std::vector<std::string_view>& headers, bool may_run);

  FileIndex& index_;
  const Census census_;
  system::Memo<std::string> places_;
  system::Memo<Header> headers_;
  system::Memo<std::string> code_;
};

}  // namespace infercheck::tree
