#pragma once

// What the programs in interfaces/ share. Each is one family's subjects, in one scalar type, linked
// with the benchmarks of doors.cpp and perhaps files.cpp. OCKHAM_SUBJECT names the one to time.

#include <ockham/core/any_model.hpp>
#include <ockham/core/detail/memory.hpp>
#include <ockham/validate/cross_validate.hpp>

#include "case.hpp"

#include <functional>
#include <map>
#include <variant>

#ifndef OCKHAM_SCALAR
#define OCKHAM_SCALAR double
#endif

namespace ockham::bench {

using Scalar = OCKHAM_SCALAR;
using Values = Eigen::VectorX<Scalar>;
/// A matrix of features, stored by row or by column.
using Features = std::variant<RowMatrix<Scalar>, Eigen::MatrixX<Scalar>>;
/// Predictions, or transformed rows.
using Output = std::variant<Values, RowMatrix<Scalar>>;

/// A learner or a step, with its latest fit.
class Subject {
public:
    virtual ~Subject() = default;
    virtual void fit(const Dataset<Scalar>& data) = 0;
    virtual Output batch(const Features& queries) const = 0;
    /// Takes the first `count` rows one at a time, and gives the last value made of each.
    virtual Values singly(const Features& queries, Index count) const = 0;
    virtual CrossValidation<Scalar> validate(const Dataset<Scalar>& data) const = 0;
    /// The model that goes in a file.
    virtual AnyModel<Scalar> savable(const Dataset<Scalar>& data) const = 0;
};

template <class Call>
Values each_row(const Features& queries, Index count, const Call& call) {
    Values out(count);
    std::visit(
        [&](const auto& x) {
            for (Index i = 0; i < count; ++i) out[i] = call(x.row(i));
        },
        queries);
    return out;
}

template <Learner<Scalar> L>
class LearnerSubject : public Subject {
public:
    explicit LearnerSubject(L learner) : learner_(std::move(learner)) {}

    void fit(const Dataset<Scalar>& data) override {
        model_.reset();
        model_.emplace(learner_.fit(data));
    }
    Output batch(const Features& queries) const override {
        return std::visit([&](const auto& x) { return model_->predict(x); }, queries);
    }
    Values singly(const Features& queries, Index count) const override {
        return each_row(queries, count, [&](const auto& row) { return model_->predict_one(row); });
    }
    CrossValidation<Scalar> validate(const Dataset<Scalar>& data) const override {
        return cross_validate(learner_, data, KFold{});
    }
    AnyModel<Scalar> savable(const Dataset<Scalar>& /*data*/) const override { return *model_; }

private:
    L learner_;
    std::optional<Fitted<L, Scalar>> model_;
};

template <Learner<Scalar> L>
std::shared_ptr<Subject> subject_of(L learner) {
    return std::make_shared<LearnerSubject<L>>(std::move(learner));
}

using Subjects = std::map<std::string, std::shared_ptr<Subject>>;

/// The subjects of this program, which its family's file sets through `Offer`.
inline Subjects& subjects() {
    static Subjects all;
    return all;
}

struct Offer {
    explicit Offer(Subjects family) { subjects().merge(family); }
};

/// The rows of an output that the harness checks.
template <class X>
auto checked_part(const X& all) {
    return all.topRows(std::min<Index>(all.rows(), 5000));
}

/// The chosen subject and its inputs, which the doors share so that a slow fit is made once.
class Trial {
public:
    static Trial& current() {
        static Trial trial;
        return trial;
    }

    /// Row-major numbers are borrowed; anything else has to be copied.
    Dataset<Scalar> dataset() const {
        const auto* by_row = std::get_if<RowMatrix<Scalar>>(&x_);
        if (by_row != nullptr && columns_.empty()) return Dataset<Scalar>::borrow(*by_row, y_);
        return std::visit([&](const auto& x) { return Dataset<Scalar>(x, y_, columns_); }, x_);
    }
    const Features& queries() const { return queries_; }
    RowMatrix<Scalar> first_queries() const {
        const auto head = [](const auto& x) { return RowMatrix<Scalar>(checked_part(x)); };
        return std::visit(head, queries_);
    }
    const Subject& subject() const { return *subject_; }

    void fit() {
        subject_->fit(dataset());
        fitted_ = true;
    }
    const Subject& fitted() {
        if (!fitted_) fit();
        return *subject_;
    }

private:
    Trial() {
        const char* name = std::getenv("OCKHAM_SUBJECT");
        subject_ = name != nullptr ? subjects().at(name) : subjects().begin()->second;
        RowMatrix<Scalar> x = input<Scalar>("x", 10'000, 4);
        y_ = target<Scalar>("y", x);
        std::vector<std::string> labels;
        for (Index k = 0; k < setting("LEVELS", 0); ++k) labels.push_back(std::to_string(k));
        for (Index j = 0; !labels.empty() && j < x.cols(); ++j)
            columns_.push_back({Schema::unnamed(j + 1).column(j).name, labels});
        x_ = laid_out(std::move(x));
        queries_ = laid_out(input<Scalar>("queries", 10'000, 4));
    }

    static Features laid_out(RowMatrix<Scalar> x) {
        if (setting("BY_COLUMN", 0) == 0) return {std::move(x)};
        auto by_column = detail::allocate<Eigen::MatrixX<Scalar>>(x.rows(), x.cols());
        by_column = x;
        return {std::move(by_column)};
    }

    std::shared_ptr<Subject> subject_;
    Features x_;
    Values y_;
    std::vector<Column> columns_;
    Features queries_;
    bool fitted_ = false;
};

inline void answer_head(const std::string& name, const Output& output) {
    std::visit([&](const auto& all) { answer(name, checked_part(all)); }, output);
}

}  // namespace ockham::bench
