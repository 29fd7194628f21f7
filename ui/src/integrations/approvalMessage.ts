import type { Settings, StepDocument } from "../api/document";

const chat = (question: string, link: string): Settings => ({
  text: question,
  links: { "Approve or reject": link },
});

const MESSAGES: Record<string, typeof chat | undefined> = {
  "email.send": (question, link) => ({
    subject: question,
    body: `${question}\n\nApprove or reject: ${link}`,
  }),
  "slack.post_message": chat,
  "teams.post_message": chat,
};

/** A message that is added inside an approval starts out with the question and the link. */
export function withApprovalMessage(step: StepDocument, approvalId: string | undefined): StepDocument {
  const message = approvalId && MESSAGES[step.use];
  if (!message) return step;
  return { ...step, with: message(`{{ steps.${approvalId}.question }}`, `{{ steps.${approvalId}.url }}`) };
}
