#pragma once

#include <ockham/core/dataset.hpp>

namespace ockham {

/// The numeric columns that give the target exactly: as a weighted sum, such as the parts of a
/// total; as a product or ratio; or by rising or falling in step with it. None if there are none.
/// A model that sees them looks perfect and predicts nothing new.
template <Real T>
std::vector<std::string> columns_determining_target(const Dataset<T>& given);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/compare/detail/exact_relations.hpp>
#endif
