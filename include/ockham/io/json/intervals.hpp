#pragma once

// The held-out errors of a model file, which give its prediction intervals.

#include <ockham/io/json/steps.hpp>
#include <ockham/validate/conformal.hpp>

namespace ockham::detail::json {

inline void write_held_out(const Conformal& held_out, Value& document) {
    document["held_out_rows"] = held_out.count();
    document["held_out_errors"] = bulk(held_out.errors());
}

inline Conformal read_held_out(const Field& file) {
    return {file["held_out_rows"].whole(), file["held_out_errors"].list()};
}

}  // namespace ockham::detail::json
