#pragma once

#include "graph/tensor.h"
#include "infercheck/helpers/fakers.h"

// Short ways to make shapes and descriptors, under the names that the trees give them.
inline namespace helpers {

gert::Shape CreateShape(const std::vector<int64_t>& dims);
gert::StorageShape CreateStorageShape(const std::vector<int64_t>& origin,
                                      const std::vector<int64_t>& storage = {});

ge::TensorDesc create_desc_shape_and_origin_shape_range(const std::vector<int64_t>& dims, ge::DataType dtype,
                                                        ge::Format format, const std::vector<int64_t>& origin,
                                                        ge::Format origin_format,
                                                        const ge::TensorDesc::Ranges& ranges);
ge::TensorDesc create_desc_with_original_shape(const std::vector<int64_t>& dims, ge::DataType dtype,
                                               ge::Format format, const std::vector<int64_t>& origin,
                                               ge::Format origin_format);

// As in the trees, the rest take `dims` for the origin shape too.
ge::TensorDesc create_desc(const std::vector<int64_t>& dims, ge::DataType dtype = ge::DT_FLOAT);
ge::TensorDesc create_desc_with_ori(const std::vector<int64_t>& dims, ge::DataType dtype = ge::DT_FLOAT,
                                    ge::Format format = ge::FORMAT_ND,
                                    const std::vector<int64_t>& ignored = {},
                                    ge::Format origin_format = ge::FORMAT_ND);
ge::TensorDesc create_desc_shape_range(const std::vector<int64_t>& dims, ge::DataType dtype,
                                       ge::Format format, const std::vector<int64_t>& ignored,
                                       ge::Format origin_format, const ge::TensorDesc::Ranges& ranges);

}  // namespace helpers
