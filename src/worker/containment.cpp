#include "worker/containment.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <tuple>

#include "run/process.h"
#include "thrown.h"
#include "worker/stand_ins.h"

extern "C" void _pthread_cleanup_pop(_pthread_cleanup_buffer* buffer, int execute);

namespace assay {
namespace {

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t stack_guard = kibibyte * kibibyte;
constexpr std::size_t stack_size = 8 * kibibyte * kibibyte;

struct Containment {
    LoadedCode* code = nullptr;
    sigjmp_buf exit_point{};
    volatile bool is_inside = false;
    volatile unsigned ticks = 0;
    std::uintptr_t stack_top = 0;  ///< 0 if the code runs on the worker's stack.
    LoadedCode::Caller caller = nullptr;
    void** arguments = nullptr;
    void* result = nullptr;
    int error_number = 0;
    std::optional<char> fill;
    Stop stop;
};

Containment state;

[[noreturn]] void return_to_worker() {
    // glibc would run the clean-up of a function that was abandoned midway, and that of sscanf crashes.
    current_allocator = Allocator::Worker;
    // Nor may an exception that was being handled outlive its call.
    std::memset(static_cast<void*>(abi::__cxa_get_globals()), 0, sizeof(void*) + sizeof(unsigned));
    _pthread_cleanup_buffer no_clean_up{};
    _pthread_cleanup_pop(&no_clean_up, 0);
    siglongjmp(state.exit_point, 1);
}

/// A fault inside the C library is put down to the nearest caller in the code under test.
std::uintptr_t culprit(const mcontext_t& machine) {
    const auto instruction = static_cast<std::uintptr_t>(machine.gregs[REG_RIP]);
    const auto stack = static_cast<std::uintptr_t>(machine.gregs[REG_RSP]);
    if (state.code->is_instruction(instruction) || instruction == 0 || state.stack_top - stack > stack_size)
        return instruction;
    for (std::uintptr_t at = stack - (stack % sizeof stack); at < state.stack_top; at += sizeof at) {
        const std::uintptr_t word = *reinterpret_cast<const std::uintptr_t*>(at);
        if (state.code->is_instruction(word)) return word - 1;
    }
    return instruction;
}

void on_fault(int signal, siginfo_t* details, void* context) {
    const std::uintptr_t accessed = signal == SIGSEGV ? address_of(details->si_addr) : 0;
    const Allocating own(Allocator::Worker);
    if (signal == SIGSEGV && state.code->admit_write(accessed)) return;
    if (!state.is_inside) {
        if (signal == SIGSYS) leave(Ending::Blocked, "makes a system call that is not allowed", nullptr);
        std::ignore = std::signal(signal, SIG_DFL);
        std::ignore = std::raise(signal);
    }
    state.stop.ending = signal == SIGSYS ? Ending::Blocked : Ending::Crashed;
    state.stop.signal = signal;
    state.stop.accessed = accessed;
    state.stop.is_on_stack = state.stack_top + stack_guard - accessed < stack_size + (2 * stack_guard);
    state.stop.instruction = culprit(static_cast<ucontext_t*>(context)->uc_mcontext);
    return_to_worker();
}

void on_tick(int /*signal*/) {
    constexpr unsigned most_seconds = 3;
    state.ticks = state.ticks + 1;
    if (state.is_inside && state.ticks > most_seconds) leave(Ending::TimedOut, "does not end", nullptr);
}

[[gnu::noinline]] void fill_stack(char fill) {
    std::array<char, 16 * kibibyte> area;
    std::memset(area.data(), fill, area.size());
    asm volatile("" : : "r"(area.data()) : "memory");
}

[[noreturn]] void make_call() {
    errno = state.error_number;
    if (state.fill) fill_stack(*state.fill);
    current_allocator = Allocator::Call;
    try {
        state.caller(state.arguments, state.result);
        state.error_number = errno;
    } catch (...) {
        state.error_number = errno;
        const Allocating own(Allocator::Worker);
        state.stop.thrown = assay_thrown();
    }
    current_allocator = Allocator::Worker;
    siglongjmp(state.exit_point, 1);
}

/// Code that overruns an array on a stack of its own meets a guard page, and not the worker's frames.
/// `swapcontext` would cost a system call each time.
[[noreturn]] void make_call_on_own_stack() {
    asm volatile("mov %0, %%rsp; call *%1" : : "r"(state.stack_top), "r"(&make_call) : "memory");
    __builtin_unreachable();
}

void make_own_stack() {
    void* area = mmap(nullptr, stack_size + (2 * stack_guard), PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (area == MAP_FAILED ||
        mprotect(static_cast<char*>(area) + stack_guard, stack_size, PROT_READ | PROT_WRITE) != 0)
        return;
    state.stack_top = address_of(area) + stack_guard + stack_size;
}

}  // namespace

std::string Stop::describe() const {
    if (!cause.empty() || signal == 0) return cause;
    return signal == SIGSYS ? "makes a system call that is not allowed" : describe_signal(signal);
}

void catch_faults(LoadedCode& code) {
    state.code = &code;
    std::set_terminate([] { leave(Ending::Crashed, "calls std::terminate", nullptr); });
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    sigaction(SIGSYS, &action, nullptr);
    if (is_sanitized()) return;  // Its own report says more.
    make_own_stack();
    static std::array<char, 256 * kibibyte> spare_stack;
    const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
    sigaltstack(&stack, nullptr);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
        sigaction(signal, &action, nullptr);
}

void start_watchdog() {
    struct sigaction action{};
    action.sa_handler = on_tick;
    action.sa_flags = SA_RESTART | SA_ONSTACK | SA_NODEFER;
    sigaction(SIGVTALRM, &action, nullptr);
    const itimerval each_second{{1, 0}, {1, 0}};
    setitimer(ITIMER_VIRTUAL, &each_second, nullptr);
}

Stop call_contained(LoadedCode::Caller caller, void** arguments, void* result, int& error_number,
                    std::optional<char> fill) {
    state.ticks = 0;
    state.caller = caller;
    state.arguments = arguments;
    state.result = result;
    state.error_number = error_number;
    state.fill = fill;
    if (sigsetjmp(state.exit_point, 0) == 0) {
        state.is_inside = true;
        state.stack_top != 0 ? make_call_on_own_stack() : make_call();
    }
    state.is_inside = false;
    error_number = state.error_number;
    return std::exchange(state.stop, {});
}

bool is_inside_call() {
    return state.is_inside;
}

void leave(Ending ending, std::string_view cause, const void* instruction, std::string_view more) {
    current_allocator = Allocator::Worker;
    state.stop.ending = ending;
    state.stop.cause.assign(cause).append(more);
    state.stop.instruction = instruction != nullptr ? address_of(instruction) - 1 : 0;
    if (state.is_inside) return_to_worker();
    write_all(STDERR_FILENO, "a constructor " + state.stop.cause);
    _exit(EXIT_FAILURE);
}

}  // namespace assay
