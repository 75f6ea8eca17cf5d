//! The bytes to and from GDB, over a pipe or a socket.

use std::collections::VecDeque;
use std::io::{self, BufWriter, Read, Write};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use gdbstub::conn::{Connection, ConnectionExt};

use super::PACKET_BYTES;

/// A pipe cannot be asked whether Ctrl-C has come without waiting, so a thread does the reading.
pub(super) struct Link {
    arriving: Receiver<Vec<u8>>,
    arrived: VecDeque<u8>,
    output: BufWriter<Box<dyn Write>>,
}

impl Link {
    pub(super) fn new(mut input: impl Read + Send + 'static, output: impl Write + 'static) -> Self {
        let (sender, arriving) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut buffer = [0; PACKET_BYTES];
            while let Ok(count @ 1..) = input.read(&mut buffer)
                && sender.send(buffer[..count].to_vec()).is_ok()
            {}
        });
        Self { arriving, arrived: VecDeque::new(), output: BufWriter::new(Box::new(output)) }
    }
}

impl Connection for Link {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.output.write_all(&[byte])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

impl ConnectionExt for Link {
    fn read(&mut self) -> io::Result<u8> {
        loop {
            if let Some(byte) = self.arrived.pop_front() {
                return Ok(byte);
            }
            self.output.flush()?;
            self.arrived.extend(self.arriving.recv().map_err(|_| io::ErrorKind::UnexpectedEof)?);
        }
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        // The acknowledgement of `continue` has no reply that would carry it out.
        self.output.flush()?;
        if self.arrived.is_empty() {
            match self.arriving.try_recv() {
                Ok(bytes) => self.arrived.extend(bytes),
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => return Err(io::ErrorKind::UnexpectedEof.into()),
            }
        }
        Ok(self.arrived.front().copied())
    }
}
