/* An Oclgrind plugin for work_groups.py. After each launch it prints one line of JSON, with what
 * the work-groups did. Instructions are those of Oclgrind's LLVM IR. */
#include <algorithm>
#include <mutex>

#include <llvm/IR/Argument.h>
#include <llvm/Support/CommandLine.h>
#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>

using namespace oclgrind;

namespace
{

struct Group {
    uint64_t work;
    uint64_t bytes;
    uint64_t atomics;
    uint64_t depth; /* the longest item between each two barriers, summed */

    /* Oclgrind runs each item up to its next barrier, one after another. */
    const WorkItem *item;
    uint64_t item_start; /* `work` when that item's turn began */
    uint64_t longest_item;

    void end_turn()
    {
        longest_item = std::max(longest_item, work - item_start);
        item_start = work;
    }

    void end_phase()
    {
        end_turn();
        depth += longest_item;
        longest_item = 0;
    }
};

struct Launch {
    uint64_t groups;
    uint64_t work;
    uint64_t longest;
    uint64_t depth;
    uint64_t bytes;
    uint64_t atomics;
};

/* A thread finishes one work-group before it takes the next. */
thread_local Group group;

void print_words(const char *name, const void *data, size_t bytes)
{
    std::vector<int32_t> words(bytes / sizeof(int32_t));
    std::copy_n(static_cast<const char *>(data), words.size() * sizeof(int32_t),
                reinterpret_cast<char *>(words.data()));
    std::cout << ", \"" << name << "\": [";
    for (size_t i = 0; i < words.size(); ++i) {
        std::cout << (i > 0 ? ", " : "") << words[i];
    }
    std::cout << "]";
}

class Counter : public Plugin
{
  public:
    using Plugin::Plugin;

    void workGroupBegin(const WorkGroup *) override
    {
        group = {};
    }

    void instructionExecuted(const WorkItem *item, const llvm::Instruction *,
                             const TypedValue &) override
    {
        if (item != group.item) {
            group.end_turn();
            group.item = item;
        }
        ++group.work;
    }

    void workGroupBarrier(const WorkGroup *, uint32_t) override
    {
        group.end_phase();
    }

    void memoryLoad(const Memory *memory, const WorkItem *, size_t, size_t size) override
    {
        group.bytes += is_global(memory) ? size : 0;
    }

    void memoryStore(const Memory *memory, const WorkItem *, size_t, size_t size,
                     const uint8_t *) override
    {
        group.bytes += is_global(memory) ? size : 0;
    }

    /* Every atomic operation loads once. */
    void memoryAtomicLoad(const Memory *memory, const WorkItem *, AtomicOp, size_t, size_t) override
    {
        group.atomics += is_global(memory);
    }

    void workGroupComplete(const WorkGroup *) override
    {
        group.end_phase();
        std::lock_guard<std::mutex> hold(lock);
        ++launch.groups;
        launch.work += group.work;
        launch.longest = std::max(launch.longest, group.work);
        launch.depth = std::max(launch.depth, group.depth);
        launch.bytes += group.bytes;
        launch.atomics += group.atomics;
    }

    void kernelEnd(const KernelInvocation *invocation) override
    {
        const Kernel *kernel = invocation->getKernel();
        std::cout << "{\"kernel\": \"" << kernel->getName() << "\", \"groups\": " << launch.groups
                  << ", \"work\": " << launch.work << ", \"longest\": " << launch.longest
                  << ", \"depth\": " << launch.depth << ", \"bytes\": " << launch.bytes
                  << ", \"atomics\": " << launch.atomics;
        for (auto value = kernel->values_begin(); value != kernel->values_end(); ++value) {
            if (const auto *argument = llvm::dyn_cast<llvm::Argument>(value->first)) {
                print_argument(kernel, argument->getArgNo(), value->second);
            }
        }
        std::cout << "}" << std::endl;
        launch = {};
    }

  private:
    static bool is_global(const Memory *memory)
    {
        return memory->getAddressSpace() == AddrSpaceGlobal;
    }

    /* The two that tell where the frame is, and whether it will be made again. */
    void print_argument(const Kernel *kernel, unsigned index, const TypedValue &value) const
    {
        if (index == 0) {
            print_words("Work", value.data, size_t{value.size} * value.num);
        } else if (kernel->getArgumentName(index) == "pair_capacity" && value.getPointer() != 0) {
            const auto *buffer = m_context->getGlobalMemory()->getBuffer(value.getPointer());
            print_words("PairCapacity", buffer->data, buffer->size);
        }
    }

    std::mutex lock;
    Launch launch = {};
};

std::map<Context *, std::unique_ptr<Counter>> &counters()
{
    /* Never destroyed, since a context may be released during exit. */
    static auto *all = new std::map<Context *, std::unique_ptr<Counter>>;
    return *all;
}

/* Oclgrind cannot run an intrinsic that LLVM leaves where it inlines, and ignores -mllvm. Without
 * inlining, calls and their arguments would be counted as work. */
void allow_inlining()
{
    auto *option = llvm::cl::getRegisteredOptions().lookup("use-noalias-intrinsic-during-inlining");
    if (option != nullptr) {
        static_cast<llvm::cl::opt<bool> *>(option)->setValue(false);
    }
}

} // namespace

extern "C" void initializePlugins(Context *context)
{
    allow_inlining();
    counters()[context] = std::make_unique<Counter>(context);
    context->registerPlugin(counters()[context].get());
}

extern "C" void releasePlugins(Context *context)
{
    context->unregisterPlugin(counters()[context].get());
    counters().erase(context);
}
