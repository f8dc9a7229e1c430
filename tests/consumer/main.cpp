#include <ockham/linear/mean.hpp>

int main() {
    const ockham::Dataset data{Eigen::Vector4d(0, 1, 2, 3), Eigen::Vector4d(1, 3, 4, 8)};
    return ockham::Mean{}.fit(data).predict_one({5}) == 4 ? 0 : 1;
}
