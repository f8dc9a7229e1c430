#pragma once

#include <ockham/core/any_model.hpp>

namespace ockham::detail {

/// A model that knows its scalar and its columns, as any that derives from `Predictor` does.
template <class M>
concept KnowsColumns = std::convertible_to<const M&, AnyModel<typename M::Scalar>>;

}  // namespace ockham::detail
