//! A server for GDB's remote protocol, so that people keep their own front end.

mod architecture;
mod link;
mod monitor;
mod program;
mod stops;
mod target;

use std::io::{self, Read, Write};

use gdbstub::common::Signal;
use gdbstub::conn::ConnectionExt;
use gdbstub::stub::run_blocking::{BlockingEventLoop, Event, WaitForStopReasonError};
use gdbstub::stub::{GdbStub, SingleThreadStopReason};

use crate::debugger::Debugger;
use crate::views::Scene;
use link::Link;
use target::Genesis;

const PACKET_BYTES: usize = 0x4000;

type StopReason = SingleThreadStopReason<u32>;

/// What a server needs of the program around it.
pub trait Host {
    /// Tells the user what the protocol has no word for, such as the cause of a crash.
    fn say(&mut self, text: &str);

    /// Saves the views as files, and answers with where they are or why not.
    fn save_views(&mut self, scene: &Scene) -> String;
}

/// The other side does not speak GDB's protocol.
#[derive(Debug, thiserror::Error)]
#[error("the debugger sent a packet that cannot be understood: {0}")]
pub struct ProtocolError(String);

/// Serves one GDB until it detaches or goes away. One that has no program of its own gets `elf`.
pub fn serve(
    debugger: Debugger,
    elf: Vec<u8>,
    host: Box<dyn Host>,
    (input, output): (impl Read + Send + 'static, impl Write + 'static),
) -> Result<(), ProtocolError> {
    // A buffer of its own would grow without end for a packet that has none.
    let mut buffer = vec![0; PACKET_BYTES];
    let stub = GdbStub::builder(Link::new(input, output)).with_packet_buffer(&mut buffer).build();
    let stub = stub.expect("it has a buffer");
    match stub.run_blocking::<EventLoop>(&mut Genesis::new(debugger, elf, host)) {
        Err(error) if !error.is_connection_error() => Err(ProtocolError(error.to_string())),
        _ => Ok(()),
    }
}

enum EventLoop {}

impl BlockingEventLoop for EventLoop {
    type Target = Genesis;
    type Connection = Link;
    type StopReason = StopReason;

    fn wait_for_stop_reason(
        target: &mut Genesis,
        link: &mut Link,
    ) -> Result<Event<StopReason>, WaitForStopReasonError<std::convert::Infallible, io::Error>>
    {
        loop {
            if let Some(reason) = target.advance() {
                return Ok(Event::TargetStopped(reason));
            }
            if link.peek().map_err(WaitForStopReasonError::Connection)?.is_some() {
                let byte = link.read().map_err(WaitForStopReasonError::Connection)?;
                return Ok(Event::IncomingData(byte));
            }
        }
    }

    fn on_interrupt(_: &mut Genesis) -> Result<Option<StopReason>, std::convert::Infallible> {
        Ok(Some(StopReason::Signal(Signal::SIGINT)))
    }
}
