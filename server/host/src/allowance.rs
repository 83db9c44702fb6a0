//! Limits how often something is done.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Duration;

use ipnet::IpNet;

/// Past this many that have lately been busy, new addresses get no allowance.
const MAX_ADDRESSES: usize = 1 << 16;
const SWEEP_PERIOD: Duration = Duration::from_secs(10);

/// So many at once, and then one more in each period.
#[derive(Clone, Copy)]
pub struct Rate {
    pub burst: u32,
    pub period: Duration,
}

/// When all that has been spent will have come back.
#[derive(Clone, Copy, Default)]
pub struct Allowance(Duration);

impl Allowance {
    pub fn has(self, rate: Rate, now: Duration) -> bool {
        self.0 + rate.period <= now + rate.period * rate.burst
    }

    /// Says whether there was any to spend.
    pub fn spend(&mut self, rate: Rate, now: Duration) -> bool {
        let has = self.has(rate, now);
        if has {
            self.0 = self.0.max(now) + rate.period;
        }
        has
    }
}

/// What counts as one address. A household has a whole /64 of IPv6.
pub fn household(address: IpAddr) -> IpNet {
    let address = address.to_canonical();
    IpNet::new_assert(address, if address.is_ipv4() { 32 } else { 64 }).trunc()
}

#[derive(Default)]
pub struct ByAddress {
    allowances: HashMap<IpNet, Allowance>,
    swept: Duration,
}

impl ByAddress {
    pub fn has(&mut self, address: IpAddr, rate: Rate, now: Duration) -> bool {
        if now >= self.swept + SWEEP_PERIOD {
            self.allowances.retain(|_, allowance| allowance.0 > now);
            self.swept = now;
        }
        let allowance = self.allowances.get(&household(address));
        allowance.map_or(self.allowances.len() < MAX_ADDRESSES, |it| it.has(rate, now))
    }

    pub fn spend(&mut self, address: IpAddr, rate: Rate, now: Duration) -> bool {
        self.has(address, rate, now)
            && self.allowances.entry(household(address)).or_default().spend(rate, now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_household_has_its_burst_and_then_one_in_each_period() {
        let (mut limit, rate) =
            (ByAddress::default(), Rate { burst: 3, period: Duration::from_secs(20) });
        let mut spent = |address: &str, second| {
            let spend = || limit.spend(address.parse().unwrap(), rate, Duration::from_secs(second));
            std::iter::repeat_with(spend).take_while(|has| *has).count()
        };

        assert_eq!([spent("2001:db8::1", 0), spent("2001:db8::2", 19)], [3, 0]);
        assert_eq!([spent("192.0.2.1", 19), spent("::ffff:192.0.2.1", 19)], [3, 0]);
        assert_eq!([spent("2001:db8::1", 20), spent("2001:db8::1", 1000)], [1, 3]);
    }
}
