// SPDX-License-Identifier: GPL-2.0-only
/* The parts of the agent. It is linked statically with base/, and runs as process 1. */
#pragma once

#include "base/error.h"
#include "base/frame.h"
#include "guests/agent/protocol.h"

struct port {
    int fd;
    struct frame_reader requests;
};

/* Mounts, links, drivers and the loopback interface. */
MUST_CHECK struct error *system_prepare(void);
/* 0 or a negative errno. */
int32_t system_load_module(const char *path);

MUST_CHECK struct error *port_open(struct port *port);
void port_send(const struct port *port, enum agent_frame kind, const void *payload, size_t size);
/* Waits for bytes and feeds them to the reader. */
void port_receive(struct port *port);

int32_t command_run(struct port *port, const struct frame *request);

/* Appends what is wrong with the kernel, if anything. */
void health_check(const struct frame *request, struct strbuf *report);
/* Appends the kernel's last messages. */
void health_log_tail(struct strbuf *report, unsigned lines);
