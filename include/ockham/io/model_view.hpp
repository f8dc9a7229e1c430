#pragma once

#include <ockham/compare/detail/knows_columns.hpp>
#include <ockham/family/model_view.hpp>

namespace ockham {

namespace detail {

template <Real T>
ModelView view_of_stages(const AnyModel<T>& model, bool brief);

}  // namespace detail

/// What `ockham show` prints of a model and its steps. With `brief`, what is long is left out.
template <detail::KnowsColumns M>
ModelView view_of(const M& model, bool brief = false) {
    return detail::view_of_stages<typename M::Scalar>(model, brief);
}

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/detail/stage_views.hpp>
#endif
