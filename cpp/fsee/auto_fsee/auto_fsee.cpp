#include "fsee/auto_fsee/auto_fsee.hpp"

#include "fsee/auto_fsee/constants.hpp"
#include "fsee/search/network_mdp.hpp"

namespace fsee {

using namespace auto_fsee;

AutoFsee::Control::Control(const Log& log, const Focus& focus, double discount)
    : model(learn_mdp(log, focus.network, focus.features)),
      bonus(model, focus.seeking),
      planner(make_planner(model, discount)) {}

AutoFsee::AutoFsee(const Log& log, bool select, double discount, std::uint64_t seed)
    : log_(log), select_(select), discount_(discount), seed_(seed) {}

bool AutoFsee::learn() {
  if (catch_up()) schedule_.novel_at = log_.steps();
  if (!search_is_due()) return false;
  search();
  return true;
}

bool AutoFsee::catch_up() {
  if (!control_) return false;
  const Row joint_visits = control_->planner->catch_up();
  const auto [cell_visits, reward_range_grew] = control_->model.catch_up();
  return reward_range_grew || cell_visits <= kNovelCellVisits ||
         (control_->bonus.covers_joint_states() && joint_visits <= kNovelJointVisits);
}

bool AutoFsee::search_is_due() const {
  const auto now = static_cast<double>(log_.steps());
  const auto last = static_cast<double>(searched_at_);
  const double base = focus_.seeking || log_.steps() < kEagerSteps ? kEagerGapShare : kGapShare;
  const double share = std::min(kMaxGapShare, base + now / kGapGrowthSteps);
  return now - last >= std::max(kMinGap, share * last);
}

void AutoFsee::search_deeply() {
  schedule_.deep_search_at = 0;
  schedule_.plans = {};
  search();
}

void AutoFsee::search() {
  const auto now = static_cast<double>(log_.steps());
  const bool deep = now >= kDeepSearchGrowth * static_cast<double>(schedule_.deep_search_at);
  const double earned = kWorkPerStep * (deep ? now : now / kShallowSearchDivisor);
  Focus focus = refocus(log_, focus_.network, std::min(kMaxSearchWork, earned), select_);
  const bool was_exact = exact();
  control_ = std::make_unique<Control>(log_, focus, discount_);
  if (focus.features != focus_.features || exact() != was_exact) schedule_.plans = {};
  focus_ = std::move(focus);
  searched_at_ = log_.steps();
  if (deep) schedule_.deep_search_at = searched_at_;
}

bool AutoFsee::plan_is_due(const DatedPlan& last) const {
  if (last.made_at < searched_at_) return true;
  const auto now = static_cast<double>(log_.steps());
  double wait = kExploringBackups * control_->planner->operations() / kWorkPerStep;
  if (schedule_.novel_at <= last.made_at) {
    wait = kIdleWaitFactor * wait + std::min(now / kIdleWaitDivisor, kMaxIdleWait);
  }
  return now - static_cast<double>(last.made_at) > wait;
}

std::vector<double> AutoFsee::action_values(std::span<const Code> state, bool explore) {
  require_state(state, log_.arities());
  if (!control_) return {};
  catch_up();
  const Planner& planner = *control_->planner;
  const Bonus* bonus = explore ? &control_->bonus : nullptr;
  DatedPlan& plan = schedule_.plans[explore ? 1 : 0];
  if (plan_is_due(plan)) {
    const Backups backups{explore ? kExploringPlainBackups : kGreedyBackups, kExploringBackups};
    plan = {log_.steps(), planner.plan(bonus, plan.planned, backups)};
  }
  return planner.action_values(state, bonus, plan.planned, seed_ + log_.steps());
}

Graph AutoFsee::graph() const { return graph_of(network(), select_ ? Subset{} : features()); }

void AutoFsee::restore(Network network, Subset features, size_t searched_at,
                       std::optional<Checkpoint> checkpoint) {
  require(log_.steps() == searched_at, "the log must end at the last search");
  Focus focus{.seeking = true};
  std::unique_ptr<Control> control;
  Checkpoint schedule{.deep_search_at = searched_at};
  if (searched_at > 0) {
    const bool seeking = is_seeking(NetworkSearch(log_, network, 0, 1), network);
    focus = {std::move(network), std::move(features), seeking};
    control = std::make_unique<Control>(log_, focus, discount_);
    if (checkpoint) schedule = std::move(*checkpoint);
    for (DatedPlan& plan : schedule.plans) {
      if (plan.made_at == 0) {
        plan = {};
      } else {
        require_fits(plan.planned, *control->planner);
      }
    }
  }
  focus_ = std::move(focus);
  control_ = std::move(control);
  searched_at_ = searched_at;
  schedule_ = std::move(schedule);
}

}  // namespace fsee
