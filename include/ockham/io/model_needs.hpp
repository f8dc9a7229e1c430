#pragma once

#include <ockham/io/known_stages.hpp>

#include <set>

namespace ockham::detail {

/// What a model asks of its input, worked out from its last stage back to its first.
template <Real T>
class ModelNeeds {
public:
    explicit ModelNeeds(const AnyModel<T>& model) {
        const std::vector<Stage> chain = stages_of(model);
        bool known = true;
        for (auto stage = chain.rbegin(); stage != chain.rend() && known; ++stage)
            known = visit_stage<T>(*stage, [&](const auto& part) { put_before(part); });
        takes_gaps_ = takes_gaps_ || !known;
        for (Index j = 0; j < model.schema().size(); ++j) {
            if (!known || names_.contains(model.schema().column(j).name)) columns_.push_back(j);
        }
    }

    /// The positions of the columns that are read, ascending.
    const List<Index>& columns() const { return columns_; }
    /// Whether a row with a missing value in one of them may have a prediction.
    bool takes_gaps() const { return takes_gaps_; }

private:
    void put_before(const Tuning& /*record*/) {}
    void put_before(const ColumnChoice& /*record*/) {}
    void put_before(const ScaleModel<T>& /*step*/) {}
    void put_before(const ConstantModel<T>& /*model*/) { takes_gaps_ = true; }

    void put_before(const ImputeModel<T>& step) {
        takes_gaps_ = true;
        const Schema& outputs = step.output_schema();
        for (Index k = step.schema().size(); k < outputs.size(); ++k) {
            if (names_.erase(outputs.column(k).name) > 0)
                names_.insert(step.schema().column(step.source_of(k)).name);
        }
    }

    void put_before(const SymbolicModel<T>& model) {
        for (const FormulaNode& node : model.expression().nodes()) {
            if (node.operation != Operation::variable) continue;
            Index j = 0;
            while (model.encoding().first_output(j + 1) <= node.index) ++j;
            names_.insert(model.schema().column(j).name);
        }
    }

    template <class Part>
    void put_before(const Part& part) {
        names_.clear();
        for (const Column& column : part.schema().columns()) names_.insert(column.name);
        if (std::same_as<Part, TreeModel<T>> || std::derived_from<Part, EnsembleModel<T>>)
            takes_gaps_ = true;
        if (std::same_as<Part, PcaModel<T>>) takes_gaps_ = false;
    }

    std::set<std::string_view> names_;
    List<Index> columns_;
    bool takes_gaps_ = false;
};

}  // namespace ockham::detail
