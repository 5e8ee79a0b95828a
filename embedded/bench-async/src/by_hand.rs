//! The node without a tree, on the same drivers.

use embassy_futures::select::{Either, select};
use embassy_node::devices::Devices;
use embassy_time::{Duration, Instant, Timer};
use embedded_hal_async::{digital::Wait, i2c::I2c, spi::SpiDevice};

const EVERY: Duration = Duration::from_secs(1);
const SEND_LIMIT: Duration = Duration::from_millis(200);

/// Runs the node.
pub async fn run(devices: &mut Devices<impl I2c, impl SpiDevice, impl Wait>) {
    loop {
        devices.supply.wait_for(true).await;
        let mut due = Instant::now();
        loop {
            let mut is_on_air = false;
            let round = async {
                Timer::at(due).await;
                if let Some(temperature) = devices.thermometer.read().await {
                    is_on_air = true;
                    let send = devices.radio.send(temperature);
                    let ending = select(send, Timer::after(SEND_LIMIT)).await;
                    is_on_air = !matches!(ending, Either::First(true));
                }
            };
            let ending = select(devices.supply.wait_for(false), round).await;
            // Outside the `select`, so that nothing cuts it short.
            if is_on_air {
                devices.radio.standby().await;
            }
            match ending {
                Either::First(()) => break,
                Either::Second(()) => due += EVERY,
            }
        }
    }
}
