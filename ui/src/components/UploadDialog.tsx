import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import type { Upload } from "../api/uploads";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Field, TextField } from "./fields";
import { ErrorNotice } from "./Notice";

/** The server's limit. A browser would report its refusal as a broken connection. */
const MOST_MB = 50;

interface Props {
  title: string;
  description: string;
  /** The button's label. */
  action: string;
  asked: { name: string; required?: boolean }[];
  send: (upload: Upload) => Promise<void>;
  onClose: () => void;
}

/** Asks for a file, and for the trigger's inputs. */
export function UploadDialog({ title, description, action, asked, send, onClose }: Props): ReactNode {
  const [file, setFile] = useState<File>();
  const [inputs, setInputs] = useState<Upload["inputs"]>({});
  const sending = useMutation({ mutationFn: send });
  const isTooLarge = file !== undefined && file.size > MOST_MB * 2 ** 20;
  return (
    <Dialog
      title={title}
      description={description}
      onClose={onClose}
      status={<ErrorNotice error={sending.error} />}
      onSubmit={() => file && !isTooLarge && !sending.isPending && sending.mutate({ file, inputs })}
      actions={
        <Button type="submit" look="primary" busy={sending.isPending} disabled={!file || isTooLarge}>
          {action}
        </Button>
      }
    >
      <Field
        label="File"
        help={`Such as a CSV or Excel file, of up to ${MOST_MB} MB.`}
        error={isTooLarge ? "This file is too large. Split it, and upload each piece." : undefined}
      >
        {(control) => (
          <input {...control} type="file" onChange={(event) => setFile(event.target.files?.[0])} />
        )}
      </Field>
      {asked.map(({ name, required }) => (
        <TextField
          key={name}
          label={name}
          required={required}
          optional={!required}
          value={inputs[name] ?? ""}
          onChange={(text) => setInputs({ ...inputs, [name]: text })}
        />
      ))}
    </Dialog>
  );
}
