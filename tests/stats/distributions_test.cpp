// Expected values are those of SciPy's t.sf, and R's pf and qt.

#include <ockham/stats/distributions.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("t tails keep their digits far out and at many degrees of freedom") {
    CHECK_THAT(t_tails(1, 1), near(0.5));
    CHECK_THAT(t_tails(0.01, 7), near(0.9923003176436217));
    CHECK_THAT(t_tails(-2, 196), near(0.04688086119294337));
    CHECK_THAT(t_tails(30, 196) / 3.445294934400665e-75, near(1));
    CHECK_THAT(t_tails(1.5, 1e8), near(0.13361440569470745));
    CHECK(t_tails(0, 5) == 1);
    CHECK(t_tails(detail::infinity, 5) == 0);
    CHECK(std::isnan(t_tails(detail::not_a_number, 5)));
    CHECK_REFUSED(t_tails(1, 0), "degrees of freedom", "0");
}

TEST_CASE("F tails equal R's") {
    CHECK_THAT(f_tail(3.2, 4, 17), near(0.039402570364665));
    CHECK_THAT(f_tail(0.3, 30, 2), near(0.950711299940925));
    CHECK_THAT(f_tail(1.2, 256, 99743), near(0.015652699457044));
}

TEST_CASE("critical values of t equal R's") {
    CHECK_THAT(t_critical(0.95, 1), near(12.7062047361747));
    CHECK_THAT(t_critical(0.95, 10), near(2.2281388519863));
    CHECK_THAT(t_critical(0.999, 3), near(12.923978636688));
    CHECK_THAT(t_critical(0.95, 1e6), near(1.9599663568141, 1e-10));
    CHECK_REFUSED(t_critical(1, 5), "level", "1");
}
