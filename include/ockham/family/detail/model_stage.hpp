#pragma once

// All that is asked of a model, with the answer for each member that its traits leave out.

#include <ockham/core/any_model.hpp>
#include <ockham/core/limits.hpp>
#include <ockham/family/c_program.hpp>
#include <ockham/family/field_reader.hpp>
#include <ockham/family/model_view.hpp>
#include <ockham/stats/intervals.hpp>

namespace ockham {

template <class Part>
struct StageTraits;

namespace detail {

struct NoBase {};

/// The library's models are asked through this directly, so that a program compiles only the
/// answers that it uses. For a user's model, `Base` makes them virtual.
// NOLINTBEGIN(modernize-use-override): they override only for that base
template <class M, class Base = NoBase>
class ModelStage final : public Base {
    using T = typename M::Scalar;
    using Traits = StageTraits<M>;
    static constexpr bool wraps = requires { Traits::wrapped; };
    static constexpr bool has_intervals = requires { Traits::intervals; };

public:
    explicit ModelStage(const M& model) : model_(model) {}

    const Schema& schema() const { return model_.schema(); }
    bool takes_missing() const { return M::gaps == Missing::allow; }

    std::vector<AnyModel<T>> wrapped() const {
        if constexpr (wraps) return Traits::wrapped(model_);
        return {};
    }

    std::vector<Index> columns_read() const {
        if constexpr (requires { Traits::columns_read; }) return Traits::columns_read(model_);
        return first_indices(schema().size());
    }

    double size() const {
        if constexpr (requires { Traits::size; }) return static_cast<double>(Traits::size(model_));
        return not_a_number;
    }

    Fields save() const {
        if constexpr (requires { Traits::save; })
            return Fields{{"kind", Traits::kind}} + Traits::save(model_);
        refuse("save", "saved");
    }

    static M load(const FieldReader& stage, const Schema& columns,
                  const std::vector<AnyModel<T>>& inner) {
        if constexpr (wraps) {
            return Traits::load(stage, columns, inner);
        } else {
            return Traits::load(stage, columns);
        }
    }

    void show(ModelView& view) const {
        if constexpr (requires { Traits::show; }) {
            Traits::show(model_, view);
        } else {
            view.add_line("It is a model of the kind '", Traits::kind, "'.");
        }
    }

    c99::Expr to_c(c99::Program& code, const c99::Cells& cells, const c99::Cells& inner) const {
        if constexpr (!requires { Traits::to_c; }) {
            refuse("to_c", "exported");
        } else if constexpr (wraps) {
            return Traits::to_c(code, model_, cells, inner);
        } else {
            return Traits::to_c(code, model_, cells);
        }
    }

    IntervalMethod interval_method() const {
        if constexpr (has_intervals) return Traits::interval_method(model_);
        return IntervalMethod::none;
    }

    Intervals intervals(const Dataset<T>& data, double level, bool with_noise) const {
        if constexpr (has_intervals) return Traits::intervals(model_, data, level, with_noise);
        refuse("intervals", "asked for intervals");
    }

    c99::Expr half_width_to_c(c99::Program& code, const c99::Cells& cells,
                              const c99::Expr& prediction, double level) const {
        if constexpr (requires { Traits::half_width_to_c; })
            return Traits::half_width_to_c(code, model_, cells, prediction, level);
        refuse("half_width_to_c", "exported with its intervals");
    }

    bool has_poles() const {
        if constexpr (requires { Traits::has_poles; }) return Traits::has_poles(model_);
        return false;
    }

    bool near_pole(const T* row) const {
        if constexpr (requires { Traits::has_poles; })
            return model_.near_pole([row](Index j) { return row[j]; });
        return false;
    }

private:
    [[noreturn]] static void refuse(const char* member, const char* fate) {
        fail("the Traits of the model '", Traits::kind, "' have no ", member, ", so it cannot be ",
             fate);
    }

    const M& model_;
};
// NOLINTEND(modernize-use-override)

template <Real T>
struct OwnModelStage : OwnTraits {
    virtual const Schema& schema() const = 0;
    virtual bool takes_missing() const = 0;
    virtual std::vector<AnyModel<T>> wrapped() const = 0;
    virtual std::vector<Index> columns_read() const = 0;
    virtual double size() const = 0;
    virtual Fields save() const = 0;
    virtual void show(ModelView& view) const = 0;
    virtual c99::Expr to_c(c99::Program& code, const c99::Cells& cells,
                           const c99::Cells& inner) const = 0;
    virtual IntervalMethod interval_method() const = 0;
    virtual Intervals intervals(const Dataset<T>& data, double level, bool with_noise) const = 0;
    virtual c99::Expr half_width_to_c(c99::Program& code, const c99::Cells& cells,
                                      const c99::Expr& prediction, double level) const = 0;
    virtual bool has_poles() const = 0;
    virtual bool near_pole(const T* row) const = 0;
};

template <class M>
std::shared_ptr<const OwnTraits> own_traits_of(const M& model) {
    return std::make_shared<const ModelStage<M, OwnModelStage<typename M::Scalar>>>(model);
}

}  // namespace detail
}  // namespace ockham
