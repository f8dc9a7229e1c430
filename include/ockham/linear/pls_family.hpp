#pragma once

#include <ockham/family/fit_cost.hpp>
#include <ockham/linear/pls.hpp>
#include <ockham/linear/traits.hpp>

namespace ockham {

template <Real T>
struct StageTraits<PlsModel<T>> : LinearTraits<T> {
    static constexpr const char* kind = "pls";

    /// The matrices are stored a component after another.
    static Fields save(const PlsModel<T>& model) {
        return LinearTraits<T>::save(model) +
               Fields{{"components", model.components()},
                      {"rotations", packed_list(model.rotations())},
                      {"loadings", packed_list(model.loadings())},
                      {"validation_errors", model.validation_errors()}};
    }

    static PlsModel<T> load(const FieldReader& stage, const Schema& columns) {
        LinearModel<T> function = LinearTraits<T>::load(stage, columns);
        const Index terms = function.coefficients().size(), count = stage["components"].whole();
        stage["components"].expect(count <= terms, "at most the number of terms");
        const auto matrix = [&](const char* name) -> Eigen::MatrixXd {
            return stage[name].finite(terms * count).reshaped(terms, count);
        };
        return {std::move(function),
                {matrix("rotations"), matrix("loadings"), stage["validation_errors"].vector()}};
    }

    static void show(const PlsModel<T>& model, ModelView& view) {
        LinearTraits<T>::show(model, view);
        view.add_line("They come from ", detail::counted(model.components(), "component"), ".");
        view.fields.push_back({"components", model.components()});
    }
};

template <Real T>
struct PlsFamily {
    static constexpr const char* name = "pls";
    static constexpr const char* description = "partial least squares, for correlated columns";
    static constexpr FitCost cost{.per_row = 300, .per_term = 100};
    using Models = TypeList<PlsModel<T>>;

    static Pls learner(std::uint64_t seed) { return {.folds = 5, .seed = seed}; }
    static Pls settled(const PlsModel<T>& model) { return {.components = model.components()}; }

    static std::string settings(const PlsModel<T>& model) {
        return detail::counted(model.components(), "component");
    }
};

}  // namespace ockham
