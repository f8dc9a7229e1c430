#pragma once

#include <ockham/compare/detail/visit_stages.hpp>

namespace ockham::detail {

/// What a model asks of its input. Each answer comes from the first stage that has a say in it.
template <Real T>
class ModelNeeds {
public:
    explicit ModelNeeds(const AnyModel<T>& model) {
        const Schema& inputs = model.schema();
        for (Index j = 0; j < inputs.size(); ++j) sources_[inputs.column(j).name] = j;
        const auto ask_model = [&](const auto& last) {
            std::vector<Index> wanted = last.columns_read();
            for (const AnyModel<T>& inner : last.wrapped()) {
                const ModelNeeds needs(inner);
                if (inner.schema().same_columns(last.schema()))
                    wanted.insert(wanted.end(), needs.columns().begin(), needs.columns().end());
            }
            read(last.schema(), wanted);
            if (!takes_missing_)
                takes_missing_ = last.takes_missing() && all_take_missing(last.wrapped());
        };
        if (try_stages(model, [&](const auto& part) { ask_step(part); }, ask_model) == 0) return;
        columns_ = first_indices(inputs.size());
        takes_missing_ = true;
    }

    /// The positions of the columns that are read, ascending.
    const List<Index>& columns() const { return columns_; }
    /// Whether a row with a missing value in one of them may have a prediction.
    bool takes_missing() const { return takes_missing_.value_or(true); }

private:
    static bool all_take_missing(const std::vector<AnyModel<T>>& models) {
        for (const AnyModel<T>& model : models) {
            if (!ModelNeeds(model).takes_missing()) return false;
        }
        return true;
    }

    void ask_step(const auto& /*record*/) {}

    template <Transforms Part>
    void ask_step(const Part& step) {
        using Traits = StageTraits<Part>;
        if (!takes_missing_ && Part::gaps == Missing::refuse) takes_missing_ = false;
        if (!takes_missing_ && requires { Traits::fills_gaps; }) takes_missing_ = true;
        if constexpr (requires { Traits::source_of; }) {
            TextNumbers made;
            for (Index k = 0; const Column& output : step.output_schema().columns()) {
                const auto from =
                    sources_.find(step.schema().column(Traits::source_of(step, k++)).name);
                if (from != sources_.end()) made[output.name] = from->second;
            }
            sources_ = std::move(made);
        } else {
            read(step.schema(), first_indices(step.schema().size()));
        }
    }

    /// A stage mixes these columns of its own, so later stages can need no further input.
    void read(const Schema& given, const std::vector<Index>& positions) {
        for (const Index j : positions) {
            const auto from = sources_.find(given.column(j).name);
            if (from != sources_.end()) columns_.push_back(from->second);
        }
        std::sort(columns_.begin(), columns_.end());
        columns_.erase(std::unique(columns_.begin(), columns_.end()), columns_.end());
        sources_.clear();
    }

    TextNumbers sources_;  // the one input that each column so far is made from
    List<Index> columns_;
    std::optional<bool> takes_missing_;
};

}  // namespace ockham::detail
