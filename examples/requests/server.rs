//! A server in a task of its own, which answers by a script, and its client, which has a modem.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep};

const LATENCY: Duration = Duration::from_millis(20);
const MODEM_DELAY: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order(pub u32);

#[derive(Debug, PartialEq)]
pub struct Receipt(pub Order);

#[derive(Clone, Copy, Debug)]
pub enum Reply {
    Accept,
    Busy,
    /// Never answers this request.
    Stall,
}

enum Request {
    Place(Order, oneshot::Sender<Receipt>),
    Forget(Order, oneshot::Sender<()>),
}

pub struct Client {
    requests: mpsc::Sender<Request>,
    log: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Client {
    pub async fn power_up(&mut self) {
        (self.log)("modem on");
        sleep(MODEM_DELAY).await;
    }

    pub async fn power_down(&mut self) {
        sleep(MODEM_DELAY).await;
        (self.log)("modem off");
    }

    /// Gives `None` if the server is busy, or gone.
    pub async fn place(&mut self, order: Order) -> Option<Receipt> {
        let (answer, answered) = oneshot::channel();
        self.requests
            .send(Request::Place(order, answer))
            .await
            .ok()?;
        answered.await.ok()
    }

    pub async fn forget(&mut self, order: Order) -> Option<()> {
        let (answer, answered) = oneshot::channel();
        self.requests
            .send(Request::Forget(order, answer))
            .await
            .ok()?;
        answered.await.ok()
    }
}

/// Once the script has ended, the server hangs: it answers nothing at all.
pub fn spawn<const N: usize>(
    script: [Reply; N],
    log: impl Fn(String) + Send + Sync + 'static,
) -> Client {
    let start = Instant::now();
    let log =
        Arc::new(move |event: &str| log(format!("{} ms: {event}", start.elapsed().as_millis())));
    let (sender, mut requests) = mpsc::channel(8);
    let client = Client {
        requests: sender,
        log: log.clone(),
    };
    tokio::spawn(async move {
        let (mut script, mut stalled) = (script.into_iter(), Vec::new());
        while let Some(request) = requests.recv().await {
            match request {
                Request::Place(order, answer) => {
                    let Some(reply) = script.next() else {
                        return std::future::pending().await;
                    };
                    log(&format!("order {}: {reply:?}", order.0));
                    sleep(LATENCY).await;
                    match reply {
                        Reply::Accept => _ = answer.send(Receipt(order)),
                        Reply::Busy => drop(answer),
                        Reply::Stall => stalled.push(answer),
                    }
                }
                Request::Forget(order, answer) => {
                    log(&format!("order {}: forgotten", order.0));
                    sleep(LATENCY).await;
                    _ = answer.send(());
                }
            }
        }
    });
    client
}
