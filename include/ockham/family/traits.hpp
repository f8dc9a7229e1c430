#pragma once

#include <ockham/family/detail/model_stage.hpp>

namespace ockham {

/// How a model is saved, loaded, shown and exported; docs/architecture.md lists the members.
///
/// A model of your own nests a struct `Traits`. The library's specialise this instead, in each
/// folder's traits.hpp, so that a program which only fits and predicts compiles none of it.
template <class Part>
struct StageTraits : Part::Traits {};

/// A list of types, such as a family's models.
template <class Head, class... Tail>
struct TypeList {
    using First = Head;

    /// Calls `visit<Member>()` for each in turn.
    template <class Visit>
    static void each(const Visit& visit) {
        (visit.template operator()<Head>(), ..., visit.template operator()<Tail>());
    }

    /// Calls `test<Member>()` for each in turn, until it returns true.
    template <class Test>
    static bool any(const Test& test) {
        return (test.template operator()<Head>() || ... || test.template operator()<Tail>());
    }
};

}  // namespace ockham
