// neighbors_ockham.cpp in mlpack. Its reader takes a header or labels but not both, so the
// column `origin` is left out; nor has it standard errors or a k-NN regressor.

#include <mlpack.hpp>

#include <iostream>

using namespace mlpack;

/// The mean target of the k nearest standardised points. KFoldCV would take a `size_t` k for a
/// count of classes.
class KnnRegression {
public:
    KnnRegression() = default;
    KnnRegression(const arma::mat& x, const arma::rowvec& y, int k) { Train(x, y, k); }

    void Train(const arma::mat& x, const arma::rowvec& y, int k) {
        arma::mat scaled;
        scaler_.Fit(x);
        scaler_.Transform(x, scaled);
        index_.Train(std::move(scaled));
        targets_ = y;
        k_ = k;
    }

    void Predict(const arma::mat& x, arma::rowvec& predicted) {
        arma::mat scaled, distances;
        arma::Mat<std::size_t> nearest;
        scaler_.Transform(x, scaled);
        index_.Search(scaled, k_, nearest, distances);
        predicted.zeros(x.n_cols);
        for (std::size_t i = 0; i < x.n_cols; ++i) {
            for (int j = 0; j < k_; ++j) predicted[i] += targets_[nearest(j, i)] / k_;
        }
    }

private:
    StandardScaler scaler_;
    KNN index_;
    arma::rowvec targets_;
    int k_ = 1;
};

/// Chooses k by five inner folds.
class TunedKnn : public KnnRegression {
public:
    TunedKnn(const arma::mat& x, const arma::rowvec& y, const std::vector<int>& ks) {
        Train(x, y, ks);
    }

    void Train(const arma::mat& x, const arma::rowvec& y, const std::vector<int>& ks) {
        KFoldCV<KnnRegression, MSE> folds(5, x, y);
        arma::vec errors(ks.size());
        for (std::size_t i = 0; i < ks.size(); ++i) errors[i] = folds.Evaluate(ks[i]);
        KnnRegression::Train(x, y, ks[errors.index_min()]);
    }
};

int main() {
    arma::mat cars;
    Load("examples/data/auto_mpg.csv", cars, Fatal + HasHeaders + MissingToNan);
    cars.shed_row(7);
    cars = cars.cols(arma::find_finite(arma::sum(cars)));
    const arma::mat x = cars.tail_rows(6);
    const arma::rowvec y = cars.row(0);

    std::cout << LinearRegression<>(x, y).Parameters();
    KFoldCV<TunedKnn, MSE> folds(10, x, y);
    const std::vector<int> ks = {1, 3, 5, 9};
    std::cout << "k-NN RMSE: " << std::sqrt(folds.Evaluate(ks)) << '\n';
}
