#include "op_common/log/log.h"

// Older toolkits have these in a closed library, and trees declare them for themselves. A tree's own come
// first.
namespace ops {

WEAK_SYMBOL std::string ToString(const ge::DataType& dtype) { return Ops::Base::ToString(dtype); }
WEAK_SYMBOL std::string ToString(const ge::Format& format) { return Ops::Base::ToString(format); }
WEAK_SYMBOL std::string ToString(const gert::Shape& shape) { return Ops::Base::ToString(shape); }
WEAK_SYMBOL std::string ToString(const gert::Shape* shape) { return Ops::Base::ToString(*shape); }

WEAK_SYMBOL std::string ToString(const std::vector<int64_t>& dims) {
  std::string text = "[";
  for (const int64_t dim : dims) text.append(text.size() > 1 ? ", " : "").append(std::to_string(dim));
  return text += ']';
}

}  // namespace ops
